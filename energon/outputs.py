"""The cluster's outputs, by name."""

from typing import Any, Generic, TypeVar

from pulumi import Output

_T = TypeVar("_T")


class _Exported(Generic[_T]):
    def __init__(self, description: str) -> None:
        self.description = description

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, cluster: "ClusterOutputs", _: type) -> Output[_T]:
        return Output.from_input(cluster.outputs.get(self._name))  # pyright: ignore[reportReturnType]


_Text = _Exported[str]
_Optional = _Exported[str | None]
_Ids = _Exported[list[str]]
_ByName = _Exported[dict[str, str]]
_Records = _Exported[dict[str, dict[str, str]]]


class ClusterOutputs:
    """An output of a part that is switched off resolves to None, and is not in `outputs`."""

    outputs: dict[str, Any]
    """Every output, to export."""

    cluster_name = _Text("The cluster's name.")
    cluster_arn = _Text("Its ARN.")
    cluster_endpoint = _Text("The URL of its Kubernetes API.")
    cluster_version = _Text("Its Kubernetes version.")
    cluster_certificate_authority_data = _Text("Its certificate authority, in base64.")
    cluster_service_cidr = _Text("Its services' range.")
    cluster_iam_role_arn = _Text("The role that EKS acts under.")
    cluster_iam_role_name = _Text("That role's name.")
    kubeconfig = _Text("A kubeconfig that runs `aws eks get-token`. It holds no credentials.")
    cluster_oidc_issuer_url = _Text("The issuer of service account tokens.")
    oidc_provider = _Text("The issuer with no scheme, for IRSA trust policies.")
    oidc_provider_arn = _Optional("The IAM OIDC provider.")
    service_account_role_arns = _ByName("The role of each controller and workload.")

    vpc_id = _Text("The VPC.")
    private_subnet_ids = _Ids("The nodes' subnets.")
    public_subnet_ids = _Ids("The VPC's public subnets.")
    container_subnet_ids = _Ids("The pods' subnets.")
    vpc_endpoint_ids = _ByName("The VPC's endpoints for the services that the cluster uses.")
    cluster_security_group_id = _Text("The control plane's security group.")
    cluster_primary_security_group_id = _Text("The security group that EKS makes.")
    node_security_group_id = _Text("The nodes' security group.")

    node_iam_role_arns = _ByName("Each managed group's role.")
    eks_managed_node_groups = _Records("Each one's name, Auto Scaling group, role and template.")
    self_managed_node_groups = _Records("Each one's Auto Scaling group, role and template.")
    fargate_profiles = _Records("Each one's ARN and role.")
    auto_mode_node_iam_role_arn = _Optional("The role of Auto Mode's nodes.")
    hybrid_node_iam_role_arn = _Optional("The role of hybrid nodes.")
    hybrid_nodeadm_config = _Optional("For `nodeadm init`, once its capitals are filled in.")
    hybrid_ssm_activation_command = _Optional("Prints an activation's code and ID for that.")
    ssh_key_name = _Optional("The key pair that `ssh` makes.")
    ssh_private_key = _Optional("Its private key, as a secret, with `ssh.generate_key`.")
    karpenter_iam_role_arn = _Optional("Karpenter's role.")
    karpenter_node_iam_role_arn = _Optional("The role of Karpenter's nodes.")
    karpenter_queue_name = _Optional("Karpenter's interruption queue.")

    kms_key_arns = _ByName("Our keys: `secrets`, `ebs`, `efs`, `s3` and `logs`.")
    efs_file_system_id = _Optional("The file system.")
    main_bucket_name = _Optional("The main bucket.")
    logging_bucket_name = _Optional("The bucket of access logs.")

    argocd_url = _Optional("Where Argo CD answers.")
    argocd_sso_callback_url = _Optional("The sign-in redirect URI to register in Okta.")
    argocd_admin_password_command = _Optional("Prints the first password of `admin`.")
    argocd_port_forward_command = _Optional("Opens Argo CD where it has no ingress.")
