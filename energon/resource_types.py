"""How Pulumi writes resource types, URNs and secrets in a stack's state."""

SIGNATURE_KEY = "4dabf18193072939515e22adb298388d"
SECRET_SIGNATURE = "1b47061264138c4ac30d75fd1eb44270"
UNKNOWN_SIGNATURE = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
# What an offline plan shows in place of such values.
SECRET, UNKNOWN = "[secret]", "[unknown]"

STACK = "pulumi:pulumi:Stack"
KUBERNETES_PROVIDER = "pulumi:providers:kubernetes"
COMPONENT = "energon:index:EnergonCluster"
PART_PREFIX = "energon:parts:"

ACCESS_ENTRY = "aws:eks/accessEntry:AccessEntry"
ACCESS_POLICY = "aws:eks/accessPolicyAssociation:AccessPolicyAssociation"
ADDON = "aws:eks/addon:Addon"
BACKUP_POLICY = "aws:efs/backupPolicy:BackupPolicy"
BUCKET = "aws:s3/bucket:Bucket"
CAPABILITY = "aws:eks/capability:Capability"
CLUSTER = "aws:eks/cluster:Cluster"
FARGATE_PROFILE = "aws:eks/fargateProfile:FargateProfile"
FILE_SYSTEM = "aws:efs/fileSystem:FileSystem"
IDENTITY_PROVIDER = "aws:eks/identityProviderConfig:IdentityProviderConfig"
KMS_KEY = "aws:kms/key:Key"
LAUNCH_TEMPLATE = "aws:ec2/launchTemplate:LaunchTemplate"
LOG_GROUP = "aws:cloudwatch/logGroup:LogGroup"
NODE_GROUP = "aws:eks/nodeGroup:NodeGroup"
PARAMETER = "aws:ssm/parameter:Parameter"
POD_IDENTITY = "aws:eks/podIdentityAssociation:PodIdentityAssociation"
ROLE = "aws:iam/role:Role"
ROLE_POLICY = "aws:iam/rolePolicy:RolePolicy"
SCALING_GROUP = "aws:autoscaling/group:Group"
SECURITY_GROUP = "aws:ec2/securityGroup:SecurityGroup"
SUBNET = "aws:ec2/subnet:Subnet"
VPC = "aws:ec2/vpc:Vpc"
VPC_ENDPOINT = "aws:ec2/vpcEndpoint:VpcEndpoint"
VPC_RANGE = "aws:ec2/vpcIpv4CidrBlockAssociation:VpcIpv4CidrBlockAssociation"

APPLICATION = "kubernetes:argoproj.io/v1alpha1:Application"
APP_PROJECT = "kubernetes:argoproj.io/v1alpha1:AppProject"
HELM_RELEASE = "kubernetes:helm.sh/v3:Release"
NAMESPACE = "kubernetes:core/v1:Namespace"
NODE_CLASS = "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass"


def kind_of(type_: str) -> str:
    """The last word of a type, such as `NodeGroup`."""
    return type_.rpartition(":")[2]


def name_in(urn: str) -> str:
    return urn.split("::", 3)[3]


def types_in(urn: str) -> str:
    """The types of a resource's parents and then its own type, joined by `$`."""
    return urn.split("::")[2]


def group_in(name: str, component: str) -> str:
    """The config's name for a node group: `gpu` for `main-nodes-gpu` or `main-self-nodes-gpu`."""
    return name.removeprefix(f"{component}-").partition("nodes-")[2]
