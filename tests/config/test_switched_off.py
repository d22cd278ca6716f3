import pytest

from energon import ClusterConfig, ConfigError
from energon.config.framework.documents import nested
from energon.config.switched_off import _NEEDS
from tests.helpers import AMI, BARE, BASE, SSO, by_key, planned, shipped, warnings

AUTO = {"compute_config": {"enabled": True}}
FARGATE = BARE | {
    "create_main_node_group": False,
    "fargate_profiles": {"all": {"selectors": [{"namespace": "*"}]}},
}
OWN_IMAGES = BARE | {
    "create_main_node_group": False,
    "eks_managed_node_groups": {"a": {"ami_id": AMI, "key_name": "own", "min_size": 2}},
}
NO_ARGO = {"enable_argocd": False}
NO_INGRESS = {"argocd_ingress_enabled": False}
TAGS = {"team": "a"}
MIRROR = "oci://mirror.example/charts"
KEY = "arn:aws:kms:us-east-1:123456789012:key/a"
SOURCES = {"cidr_blocks": ["10.0.0.0/8"]}
SUBNETS = ["subnet-a", "subnet-b"]
WATCH = "amazon-cloudwatch-observability"
SECRETS = "aws-secrets-store-csi-driver-provider"
ON, OFF = {"enabled": True}, {"enabled": False}
EXTERNAL_DNS = {"addons": {"external-dns": {}}}
GOLD = {"gold_image_date": "2026-11"}
GROUPS = "eks_managed_node_groups"

# The key, its value, a stack that uses it, one that does not, and the switch to name.
# fmt: off
CASES = [
    ("karpenter_tags", TAGS, {}, {"enable_karpenter": False}, "enable_karpenter is false"),
    ("kp_chart_version", "1.14.0", {}, AUTO, "enable_karpenter is off in Auto Mode"),
    ("node_labels", TAGS, {}, FARGATE, "create_main_node_group is false"),
    ("eks_main_nodes_max_size", 9, AUTO | {"create_main_node_group": True}, AUTO, "Auto Mode"),
    ("argocd_values", TAGS, {}, NO_ARGO, "enable_argocd"),
    ("argocd_use_sso", True, SSO, NO_ARGO, "enable_argocd"),
    ("argocd_ingress_enabled", True, {}, NO_ARGO, "enable_argocd"),
    ("argocd_access", SOURCES, {}, NO_INGRESS, "argocd_ingress_enabled"),
    ("load_balancer_log_bucket", "logs", {}, NO_ARGO | NO_INGRESS, "enable_argocd"),
    ("okta_cli_client_id", "0oa2", SSO, {}, "argocd_use_sso"),
    ("domain_name", "a.example", BARE | {"enable_external_dns": True}, BARE, "enable_argocd"),
    ("route53_zone_id", "Z1", {}, {"enable_external_dns": False}, "enable_external_dns"),
    ("efs_throughput_mode", "elastic", {}, BARE, "enable_efs"),
    ("efs_directory_permissions", "0750", {}, {"addons": {"aws-efs-csi-driver": OFF}}, "efs-csi"),
    ("eks_gp3_reclaim_policy", "Delete", AUTO, FARGATE, "aws-ebs-csi-driver"),
    ("logging_bucket_tags", TAGS, {}, BARE, "enable_buckets"),
    ("enable_observability", True, {}, {"addons": {WATCH: OFF}}, f"addons.{WATCH}.enabled"),
    ("enable_observability", False, {"addons": {WATCH: OFF}}, {"addons": {WATCH: {}}}, WATCH),
    ("enable_secrets_store_csi", True, {"addons": {SECRETS: ON}}, {"addons": {SECRETS: OFF}},
     SECRETS),
    ("enable_external_dns", False, BARE, {"addons": {"external-dns": {}}}, "addons.external-dns"),
    ("node_security_group_tags", TAGS, {}, {"create_node_security_group": False}, "create_node_"),
    ("api_access", SOURCES, {},
     {"endpoint_private_access": False, "endpoint_public_access": True}, "endpoint_private_access"),
    ("eks_managed_node_group_defaults", {"max_size": 4}, OWN_IMAGES, {}, GROUPS),
    ("eks_managed_node_group_defaults.key_name", "ours", {GROUPS: {"a": {}}}, OWN_IMAGES, GROUPS),
    ("self_managed_node_group_defaults", {"max_size": 4}, {"self_managed_node_groups": {"a": {}}},
     {}, "self_managed_node_groups"),
    ("ami_type", "BOTTLEROCKET_x86_64", {}, AUTO, "create_main_node_group"),
    ("gold_image_date", "2026-11", OWN_IMAGES | {"enable_karpenter": True}, OWN_IMAGES, "ami_id"),
    ("gold_image_owners", ["amazon"], GOLD, {}, "gold_image_date"),
    ("ami_kms_key_arn", KEY, FARGATE | {"enable_karpenter": True}, FARGATE, "enable_karpenter"),
    ("ssh", {"generate_key": True}, {}, FARGATE, "create_main_node_group"),
    ("ssh.generate_key", True, {}, OWN_IMAGES, "key_name"),
    ("eks_node_tags", TAGS, AUTO, FARGATE, "create_main_node_group"),
    ("dataplane_wait_duration", "1s", FARGATE, AUTO, "fargate_profiles"),
    ("container_subnet_ids", SUBNETS, {}, AUTO, "vpc-cni"),
    ("container_subnet_ids", SUBNETS, {},
     {"addons": {"vpc-cni": {"configuration_values": {"eniConfig": {}}}}}, "eniConfig"),
    ("pod_identity_tags", TAGS, BARE, FARGATE, "pod_identities"),
    ("pod_identity_tags", TAGS, FARGATE | EXTERNAL_DNS | {"domain_name": "a.example"},
     FARGATE | EXTERNAL_DNS | {"domain_name": None}, "pod_identities"),
    ("image_registry", "mirror.example", AUTO, FARGATE, "no chart"),
    ("chart_repositories.karpenter-crd", MIRROR, {}, BARE, "enable_karpenter"),
    ("chart_repositories.argo-cd", MIRROR, {}, BARE, "enable_argocd"),
    ("chart_repositories.aws-load-balancer-controller", MIRROR, {}, AUTO, "Auto Mode"),
    ("chart_repositories.aws-node-termination-handler", MIRROR,
     {"self_managed_node_groups": {"a": {}}}, {}, "self_managed_node_groups"),
    ("tags.env", "prod", {"env": "prod"}, {}, "the key env"),
    ("addons.coredns.tags.programOffice", "a", {"program_office": "a"}, {}, "program_office"),
]
# fmt: on


@pytest.mark.parametrize(("key", "value", "used", "unused", "switch"), CASES)
def test_a_key_warns_only_while_its_feature_is_off(key, value, used, unused, switch):
    value = nested(key, value)
    assert "no effect" not in warnings(**used | value).get(key, "")
    message = warnings(**unused | value)[key]
    assert message.count("has no effect") == 1
    assert switch in message


def test_the_table_names_only_keys_that_exist():
    named = {key.partition(".")[0] for need in _NEEDS for key in need.keys.split()}
    assert named <= set(ClusterConfig.model_fields)


def test_a_switch_that_agrees_or_an_empty_map_does_not_warn():
    quiet = {"argocd_use_sso": False, "argocd_ingress_enabled": False, "karpenter_node_pools": {}}
    assert warnings(**BARE | quiet, domain_name=None) == {}


def test_a_refused_switch_hides_no_other_warning():
    with pytest.raises(ConfigError) as refusal:
        ClusterConfig(**BASE, enable_karpenter="?", karpenter_tags=TAGS, okta_client_id="a")
    assert set(by_key(refusal.value.warnings)) == {"okta_client_id"}


def test_the_warning_reaches_the_plan():
    assert "enable_efs" in by_key(planned(**BARE, efs_tags=TAGS).warnings)["efs_tags"]


@pytest.mark.parametrize("stack", ["dev", "prod"])
def test_shipped_stacks_set_nothing_in_vain(stack):
    assert [each for each in shipped(stack).warnings if "no effect" in each.message] == []


def test_tags_that_select_a_reservation_may_differ_from_the_clusters():
    terms = [{"tags": {"env": "shared"}}]
    pool = {"capacity_types": ["reserved"], "capacity_reservation_selector_terms": terms}
    assert warnings(karpenter_node_pools={"a": pool}) == {}
