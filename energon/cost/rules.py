"""What AWS charges for each type of resource."""

from collections.abc import Callable, Mapping

from energon import resource_types as types
from energon.config.foundation.versions import RELEASES, numbers
from energon.config.platform.addon_kinds import OBSERVABILITY
from energon.cost.charges import HIDDEN, HOURS, ByUse, Charge, Charges, Declared, price
from energon.cost.nodes import node_group
from energon.masking import Hidden
from energon.resource_types import FARGATE_PROFILE

_CONTROL_PLANE = "Control plane"
_TRAFFIC = ByUse("traffic")
_CAPABILITIES = {"ARGOCD": "ArgoCD", "ACK": "ACK", "KRO": "KRO"}


def _hourly(category: str, detail: str, usage_type: str, count: int = 1) -> Charge:
    return Charge(category, detail, price(usage_type, count * HOURS))


def _cluster(cluster: Declared) -> Charges:
    yield _hourly(_CONTROL_PLANE, "EKS", "AmazonEKS-Hours:perCluster")
    yield _TRAFFIC
    yield ByUse("pods' volumes and load balancers")
    if cluster.has("enabledClusterLogTypes"):
        yield ByUse("logs")
    if cluster.has("remoteNetworkConfig"):
        yield ByUse("hybrid nodes")
    if cluster.at("computeConfig", "enabled", default=False):
        yield ByUse("Auto Mode's nodes")
    if _is_past_standard_support(cluster.at("version", default="")):
        yield _hourly(_CONTROL_PLANE, "extended support", "AmazonEKS-Hours:extendedSupport")
    tier = cluster.at("controlPlaneScalingConfig", "tier", default="standard")
    if tier != "standard":
        size = tier.removeprefix("tier-").upper()
        yield _hourly(_CONTROL_PLANE, f"{size} tier", f"AmazonEKS-Hours:{size}-ProvisionedTier")


def _is_past_standard_support(version: str) -> bool:
    oldest = next(each for each, release in RELEASES.items() if release.support == "standard")
    is_number = all(part.isdecimal() for part in version.split("."))
    return is_number and numbers(version) < numbers(oldest)


def _capability(capability: Declared) -> Charges:
    name = _CAPABILITIES.get(capability.at("type", default=""), "another kind")
    yield _hourly("Capabilities", name, f"AmazonEKSCapabilities-{name}-Hours:perCapability")
    yield ByUse("objects that capabilities manage")


def _release(release: Declared) -> Charges:
    """Argo CD's load balancer is no resource: a controller creates it for the chart's ingress."""
    if release.inputs.get("name") != "argocd":
        return
    ingress = ("values", "server", "ingress")
    is_enabled = release.at(*ingress, "enabled", default=False)
    if is_enabled and release.at(*ingress, "ingressClassName", default="") == "alb":
        yield _hourly("Load balancer", "Argo CD", "LoadBalancerUsage")


def _endpoint(endpoint: Declared) -> Charges:
    kind = endpoint.at("vpcEndpointType", default="Gateway")
    if kind == "Interface":
        zones = endpoint.count("subnetIds")
        yield _hourly("VPC endpoints", f"in {zones} zones", "VpcEndpoint-Hours", zones)
        yield _TRAFFIC
    elif kind != "Gateway":
        yield Charge("VPC endpoints", "neither an interface nor a gateway", None)


def _nat_gateway(gateway: Declared) -> Charges:
    if gateway.at("availabilityMode", default="zonal") == "zonal":
        yield _hourly("NAT gateways", "NAT gateway", "NatGateway-Hours")
    else:
        yield Charge("NAT gateways", "a regional gateway", None)
    yield _TRAFFIC


def _address(_address: Declared) -> Charges:
    yield _hourly("Public IPv4", "address", "PublicIPv4:InUseAddress")


def _key(_key: Declared) -> Charges:
    yield Charge("KMS keys", "key", price("KMS-Keys", 1))
    yield ByUse("requests")


def _addon(addon: Declared) -> Charges:
    if addon.inputs.get("addonName") == OBSERVABILITY:
        yield ByUse("metrics")


_RULES: dict[str, Callable[[Declared], Charges]] = {
    types.CLUSTER: _cluster,
    types.CAPABILITY: _capability,
    types.ADDON: _addon,
    types.HELM_RELEASE: _release,
    types.KMS_KEY: _key,
    "aws:ec2/vpcEndpoint:VpcEndpoint": _endpoint,
    "aws:ec2/natGateway:NatGateway": _nat_gateway,
    "aws:ec2/eip:Eip": _address,
}
_BY_USE = {
    "kubernetes:karpenter.sh/v1:NodePool": "Karpenter's nodes",
    FARGATE_PROFILE: "Fargate's pods",
    "aws:ec2/flowLog:FlowLog": "logs",
    "aws:sqs/queue:Queue": "requests",
    types.LOG_GROUP: "logs",
    types.FILE_SYSTEM: "EFS",
    types.BACKUP_POLICY: "backups",
    types.BUCKET: "S3",
}
# The starts of the types that have no charge of their own.
_FREE = tuple(
    f"aws:{each}"
    for each in (
        *("iam/", "rolesanywhere/", "vpc/securityGroup", "s3/bucket", "ssm/parameter:"),
        *("autoscaling/tag:", "autoscaling/lifecycleHook:", "kms/alias:", "kms/grant:"),
        *("cloudwatch/eventRule:", "cloudwatch/eventTarget:", "sqs/queuePolicy:"),
        *("efs/mountTarget:", "efs/fileSystemPolicy:"),
        *("eks/access", "eks/identityProviderConfig:", "eks/podIdentityAssociation:"),
        *("ec2/tag:", "ec2/keyPair:", "ec2/launchTemplate:", "ec2/placementGroup:"),
        *("ec2/vpc:", "ec2/vpcIpv", "ec2/subnet:", "ec2/route:", "ec2/routeTable", "ec2/default"),
        *("ec2/securityGroup", "ec2/internetGateway", "ec2/egressOnlyInternetGateway:"),
        "ec2/vpcEndpointRouteTableAssociation:",
    )
)


def charges_of(resource: Declared, stack: Mapping[tuple[str, str], Declared]) -> Charges:
    """`stack` has every resource, by type and name."""
    if resource.type in (types.NODE_GROUP, types.SCALING_GROUP):
        yield from node_group(resource, stack)
    elif rule := _RULES.get(resource.type):
        try:
            yield from rule(resource)
        except Hidden:
            yield Charge(types.kind_of(resource.type), HIDDEN, None)
    elif resource.type in _BY_USE:
        yield ByUse(_BY_USE[resource.type])
    elif resource.type.startswith(("aws:", "aws-native:")) and not resource.type.startswith(_FREE):
        yield Charge("Other", resource.type, None)
