"""Elastic Load Balancing: an address that no network interface has fails its health check."""

from typing import Any

from moto.elbv2.models import FakeTargetGroup

from energon.sandbox.aws.moto_fixes.patching import Method, around


@around(FakeTargetGroup, "health_for")
def _time_out(original: Method, group: Any, target: Any, ec2: Any) -> object:
    health = original(group, target, ec2)
    addresses = {each.private_ip_address for each in ec2.enis.values()}
    if group.target_type == "ip" and health.status == "healthy" and target["Id"] not in addresses:
        health.status, health.reason = "unhealthy", "Target.Timeout"
        health.description = "Request timed out"
    return health
