"""Add-ons, Fargate profiles, and the capability, hybrid-node-role and karpenter submodules."""

from energon.config.renames import reasons
from energon.config.renames.entries import NotNeeded, Renamed, Unsupported

ADDON = {
    "name": NotNeeded("An add-on's key in addons is its name."),
    "resolve_conflicts": Renamed(
        "resolve_conflicts_on_update",
        "Set resolve_conflicts_on_create too, which takes only NONE or OVERWRITE.",
    ),
}

FARGATE_PROFILE = {
    "subnets": "subnet_ids",
    "iam_role_path": reasons.ROLE_PATH,
    "iam_role_permissions_boundary": reasons.ROLE_BOUNDARY,
    "create": reasons.ALWAYS_MADE,
    "create_iam_role create_fargate_pod_execution_role": reasons.ROLE_UNLESS_GIVEN,
    "account_id partition region": reasons.FROM_PROVIDER,
    "cluster_name cluster_ip_family": reasons.FROM_CLUSTER,
    "iam_role_description iam_role_use_name_prefix": reasons.OWN_NAMES,
    "iam_role_tags": reasons.SHARED_TAGS,
    "iam_role_attach_cni_policy": NotNeeded("The role gets what Fargate needs to run pods."),
    "timeouts": reasons.TIMEOUTS,
    "create_iam_role_policy iam_role_policy_statements": reasons.OWN_POLICY,
}

CAPABILITY = {
    "name": NotNeeded("A capability's key in capabilities is its name."),
    "iam_policy_statements": Renamed("inline_policy", "Write them as an IAM policy."),
    "iam_role_path iam_policy_path": reasons.ROLE_PATH,
    "iam_role_permissions_boundary_arn": reasons.ROLE_BOUNDARY,
    "create": reasons.ALWAYS_MADE,
    "create_iam_role": reasons.ROLE_UNLESS_GIVEN,
    "region": reasons.FROM_PROVIDER,
    "cluster_name": reasons.FROM_CLUSTER,
    """iam_role_name iam_role_description iam_role_use_name_prefix iam_policy_name
    iam_policy_description iam_policy_use_name_prefix""": reasons.OWN_NAMES,
    "iam_role_tags": reasons.SHARED_TAGS,
    "timeouts": reasons.TIMEOUTS,
    "wait_duration": NotNeeded("Energon itself waits for IAM after it creates the role.", "any"),
    "delete_propagation_policy": Unsupported("EKS always retains what a capability has made."),
    "iam_role_max_session_duration": reasons.SESSION_LENGTH,
    """iam_role_override_assume_policy_documents
    iam_role_source_assume_policy_documents""": Unsupported(
        "For another trust policy, pass your own role as iam_role_arn."
    ),
}

HYBRID_NODE_ROLE = {
    "path policy_path intermediate_role_path": reasons.ROLE_PATH,
    "permissions_boundary_arn": reasons.ROLE_BOUNDARY,
    "create": reasons.ALWAYS_MADE,
    "cluster_arns": reasons.FROM_CLUSTER,
    """name use_name_prefix description policy_name policy_description policy_use_name_prefix
    ira_profile_name ira_trust_anchor_name""": reasons.OWN_NAMES,
    "enable_pod_identity": NotNeeded("The top-level key enable_eks_pod_identities decides this."),
    "ira_trust_anchor_source_type": NotNeeded(
        "Energon infers the type from your trust anchor.", "any"
    ),
    """intermediate_policy_name intermediate_policy_statements
    intermediate_policy_use_name_prefix intermediate_role_description intermediate_role_name
    intermediate_role_policies intermediate_role_use_name_prefix""": NotNeeded(
        "Nodes assume their role directly, with no role in between."
    ),
    "policy_statements": Unsupported("Make a managed policy, and list its ARN in policies."),
    "max_session_duration ira_profile_duration_seconds": Unsupported(
        "Hybrid nodes ask for credentials that last one hour, and renew them.", 3600
    ),
    "ira_profile_require_instance_properties": NotNeeded("IAM Roles Anywhere ignores this.", "any"),
    "ira_profile_managed_policy_arns ira_profile_session_policy": Unsupported(
        "A session policy only narrows the role, which has just what a node needs and what you "
        "list in policies."
    ),
    "ira_trust_anchor_notification_settings": Unsupported(
        "A change would replace the trust anchor, whose ARN is in every node's config. Create the "
        "anchor yourself, and list it in trust_anchor_arns."
    ),
}

KARPENTER = {
    "create": Renamed("enable_karpenter", at_top=True),
    "tags": Renamed("karpenter_tags", at_top=True),
    "iam_role_path iam_policy_path irsa_path node_iam_role_path": reasons.ROLE_PATH,
    """iam_role_permissions_boundary iam_role_permissions_boundary_arn
    irsa_permissions_boundary_arn node_iam_role_permissions_boundary""": reasons.ROLE_BOUNDARY,
    "region": reasons.FROM_PROVIDER,
    "cluster_name cluster_ip_family irsa_oidc_provider_arn": reasons.FROM_CLUSTER,
    """iam_policy_description iam_policy_name iam_policy_use_name_prefix iam_role_description
    iam_role_name iam_role_use_name_prefix irsa_description irsa_name irsa_policy_name
    irsa_use_name_prefix node_iam_role_description node_iam_role_name
    node_iam_role_use_name_prefix queue_name rule_name_prefix""": reasons.OWN_NAMES,
    "iam_role_tags irsa_tags node_iam_role_tags": Unsupported("Use karpenter_tags."),
    "iam_role_attach_cni_policy node_iam_role_attach_cni_policy": reasons.CNI_POLICY,
    """create_irsa enable_irsa enable_pod_identity create_pod_identity_association
    irsa_assume_role_condition_test""": NotNeeded(
        "The controller gets its role through Pod Identity, or through IRSA where that cannot "
        "work or enable_eks_pod_identities is false."
    ),
    "namespace service_account irsa_namespace_service_accounts": NotNeeded(
        "Energon installs Karpenter itself, as karpenter in kube-system."
    ),
    """create_iam_role create_node_iam_role create_access_entry access_entry_type
    create_instance_profile enable_karpenter_instance_profile_creation""": NotNeeded(
        "Energon makes the instance profile, the access entry, and each role that you do not give.",
        True,
    ),
    """enable_inline_policy enable_v1_permissions ami_id_ssm_parameter_arns
    irsa_ssm_parameter_arns irsa_tag_key irsa_tag_values irsa_subnet_account_id""": NotNeeded(
        "Energon writes the controller's policy."
    ),
    "enable_spot_termination": Unsupported("Energon always handles Spot interruptions.", True),
    """iam_role_max_session_duration irsa_max_session_duration
    node_iam_role_max_session_duration""": reasons.SESSION_LENGTH,
    # Before v20, the submodule's iam_role_* inputs were about the nodes' role.
    "iam_role_arn node_iam_role_arn": Renamed("karpenter_node_iam_role_arn", at_top=True),
    "iam_role_additional_policies node_iam_role_additional_policies": Renamed(
        "karpenter_node_iam_role_additional_policies", at_top=True
    ),
    "policies iam_role_policies": Renamed("karpenter_iam_role_policies", at_top=True),
    "iam_policy_statements": Unsupported(
        "Make a managed policy, and attach it with karpenter_iam_role_policies."
    ),
    "iam_role_override_assume_policy_documents iam_role_source_assume_policy_documents": (
        Unsupported("The controller's role trusts only Karpenter's service account.")
    ),
    "queue_managed_sse_enabled": NotNeeded(
        "The queue is always encrypted: by SQS, or with karpenter_queue_kms_master_key_id.", True
    ),
    "queue_kms_master_key_id": Renamed("karpenter_queue_kms_master_key_id", at_top=True),
    "queue_kms_data_key_reuse_period_seconds": Renamed(
        "karpenter_queue_kms_data_key_reuse_period_seconds", at_top=True
    ),
    "queue_policy_statements": Unsupported(
        "Only Energon's own rules may write to the queue, because a forged event drains a node."
    ),
}
