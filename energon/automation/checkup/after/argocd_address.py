"""Whether Argo CD's host name leads to a load balancer that reaches its server."""

from energon.automation.checkup.after.live import NO_CONTROLLERS, Json, Live, is_recent, is_starting
from energon.automation.checkup.after.pods import last_warning
from energon.automation.checkup.calls import attempted
from energon.automation.checkup.report import Finding, NotRun, Passed, Result, Results
from energon.config.platform.addon_kinds import EXTERNAL_DNS
from energon.config.platform.controllers import ARGO_CD
from energon.masking import at
from energon.resource_types import ADDON, SECURITY_GROUP

_CONTROLLERS_LOG = (
    "Read the Ingress's events. Unless Auto Mode serves it, also run `kubectl logs --namespace "
    "kube-system deployment/aws-load-balancer-controller`."
)
_DNS_LOG = (
    "Read the log of external-dns with `kubectl logs --namespace external-dns "
    "deployment/external-dns`. It does not change a record that it did not create."
)


def check_address(live: Live) -> Results:
    release = live.release_of(ARGO_CD)
    settings = at(release, "values", "server", "ingress")
    if not at(settings, "enabled"):
        return
    firewalls = str(at(settings, "annotations", "alb.ingress.kubernetes.io/security-groups"))
    if not any(each.id in firewalls for each in live.cluster.of_type(SECURITY_GROUP)):
        yield NotRun("Argo CD's ingress is your own, so Energon cannot tell what should serve it.")
        return
    if live.is_inert:
        yield NO_CONTROLLERS
        return
    name, namespace = release["name"], release["namespace"]
    ingresses = live.kubernetes.listed(
        f"/apis/networking.k8s.io/v1/namespaces/{namespace}/ingresses",
        labelSelector=f"app.kubernetes.io/instance={name},app.kubernetes.io/component=server",
    )
    if not ingresses:
        fix = (
            f"Restore the chart's objects with `helm rollback --namespace {namespace} {name} "
            "REVISION`, for the current revision that `helm history` shows."
        )
        yield Finding("Argo CD has no address.", "Its Ingress is gone.", fix)
    for ingress in ingresses:
        if address := at(ingress, "status", "loadBalancer", "ingress", 0, "hostname"):
            yield from attempted(_load_balancer(live, address.lower()))
            yield from attempted(_record(live, ingress, address.lower()))
        elif is_starting(ingress):
            yield NotRun("Argo CD's load balancer is still being made.", is_too_early=True)
        else:
            cause = f"Its Ingress has no load balancer. {last_warning(live, ingress)}"
            yield Finding("Argo CD has no address.", cause, _CONTROLLERS_LOG)


def _load_balancer(live: Live, address: str) -> Results:
    every = live.aws.listed("elbv2", "describe_load_balancers", "LoadBalancers")
    balancer = next((each for each in every if each["DNSName"].lower() == address), None)
    problem = f"Argo CD's load balancer, {address}, cannot serve it."
    if balancer is None:
        yield Finding(problem, "The load balancer is gone.", _CONTROLLERS_LOG)
        return
    arn, path = balancer["LoadBalancerArn"], "TargetGroups[].TargetGroupArn"
    describe = live.aws.client("elbv2").describe_target_health
    targets = [
        each["TargetHealth"]
        for group in live.aws.listed("elbv2", "describe_target_groups", path, LoadBalancerArn=arn)
        for each in describe(TargetGroupArn=group)["TargetHealthDescriptions"]
    ]
    if any(each["State"] == "healthy" for each in targets):
        yield Passed("its load balancer reaches the server")
    elif is_recent(balancer["CreatedTime"]) or any(each["State"] == "initial" for each in targets):
        yield NotRun("Argo CD's load balancer is still starting.", is_too_early=True)
    elif targets:
        cause = f"No pod of the server is healthy: {live.quoted(targets[0].get('Description'))}"
        fix = "Check that the pods run, and that their security group admits the load balancer's."
        yield Finding(problem, cause, fix)
    else:
        cause = "No pod of the server is registered with it."
        yield Finding(problem, cause, f"See what the check `pods` says. {_CONTROLLERS_LOG}")


def _record(live: Live, ingress: Json, address: str) -> Results:
    if not (host := at(ingress, "spec", "rules", 0, "host")):
        return
    zones = live.aws.listed("route53", "list_hosted_zones", "HostedZones")
    above = (zone["Id"] for zone in zones if f".{host}.".endswith(f".{zone['Name']}"))
    targets = [target for zone in above for target in _targets(live, zone, f"{host}.")]
    yield _judge_record(live, ingress, host, address, targets)


def _judge_record(live: Live, ingress: Json, host: str, address: str, targets: list[str]) -> Result:
    if address in targets:
        return Passed(f"{host} leads to the load balancer")
    if not any(each.inputs["addonName"] == EXTERNAL_DNS for each in live.cluster.of_type(ADDON)):
        return NotRun(f"You manage the DNS record of {host}. It must lead to {address}.")
    if is_starting(ingress):
        return NotRun(f"The DNS record of {host} is still being made.", is_too_early=True)
    cause = (
        f"Its DNS record leads to {targets[0]}." if targets else "Route 53 has no record for it."
    )
    return Finding(f"{host} does not lead to Argo CD's load balancer, {address}.", cause, _DNS_LOG)


def _targets(live: Live, zone: str, name: str) -> list[str]:
    """What the name's address and CNAME records in that zone hold."""
    read = live.aws.client("route53").list_resource_record_sets
    targets = []
    page = read(HostedZoneId=zone, StartRecordName=name, MaxItems="20")
    for record in page["ResourceRecordSets"]:
        if record["Name"] == name and record["Type"] in ("A", "AAAA", "CNAME"):
            targets += [each["Value"] for each in record.get("ResourceRecords", [])]
            targets += filter(None, [record.get("AliasTarget", {}).get("DNSName")])
    return [each.lower().removeprefix("dualstack.").rstrip(".") for each in targets]
