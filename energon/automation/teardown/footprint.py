"""The AWS resources that a cluster's controllers created, which are not in Pulumi's state."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from energon.automation.teardown.account import Account
from energon.automation.teardown.report import Leftover
from energon.config.foundation.tags import POOL_TAG
from energon.direct.aws import tolerating

_NOT_ENDED = ["pending", "running", "shutting-down", "stopping", "stopped"]
_KARPENTER = {"Name": "tag-key", "Values": [POOL_TAG]}


class Footprint:
    def __init__(self, account: Account, declared: Collection[str]) -> None:
        """`declared` holds the IDs in the state. Pulumi deletes or retains those resources."""
        self.account = account
        self.cluster = account.cluster
        self._declared = declared

    def lingering(self) -> list[str]:
        instances = [f"instance {each}" for each in self._instances(_KARPENTER)]
        return instances + [f"load balancer {name}" for name, _ in self._load_balancers()]

    def remove_orphans(self) -> list[str]:
        """Deletes the instances and load balancers of a cluster whose controllers are gone."""
        client = self.account.client
        if instances := self._instances(_KARPENTER):
            client("ec2").terminate_instances(InstanceIds=instances)
        removed = [f"instance {each}" for each in instances]
        for name, arn in self._load_balancers():
            if arn:
                client("elbv2").delete_load_balancer(LoadBalancerArn=arn)
            else:
                client("elb").delete_load_balancer(LoadBalancerName=name)
            removed.append(f"load balancer {name}")
        return removed

    def remove_leaked_interfaces(self, say: Callable[[str], None]) -> list[str]:
        """Returns the interfaces that cannot be removed yet, because they are still attached."""
        detaching = []
        for each in self.account.listed("ec2", "describe_network_interfaces", "NetworkInterfaces"):
            id_ = each["NetworkInterfaceId"]
            if not self._is_ours(id_, each.get("TagSet")) or _is_managed(each):
                continue
            if each["Status"] == "available":
                with tolerating("InvalidNetworkInterfaceID.NotFound"):
                    self.account.client("ec2").delete_network_interface(NetworkInterfaceId=id_)
                say(f"Removed the leaked network interface {id_}.")
            elif each.get("Description", "").startswith("aws-K8S-"):
                detaching.append(f"network interface {id_}")
        return detaching

    def remove_security_groups(self) -> None:
        """Removes the groups that EKS and the controllers left, which would block the VPC."""
        left = self._controllers_groups()
        # One group's rule can hold another group, so go on until a round deletes nothing.
        while deleted := [each for each in left if self._delete_group(each)]:
            left = [each for each in left if each not in deleted]

    def costs(self) -> Iterator[Leftover]:
        """The remaining resources that cost money, except the data that is kept on purpose."""
        account, name = self.account, self.cluster.name
        found = [("instance", each) for each in self._instances()]
        found += [("load balancer", each) for each, _ in self._load_balancers()]
        for address in account.client("ec2").describe_addresses()["Addresses"]:
            if self._is_ours(address.get("AllocationId"), address.get("Tags")):
                found.append(("Elastic IP", address["PublicIp"]))
        for prefix in (f"/aws/eks/{name}/", f"/aws/containerinsights/{name}/"):
            path = "logGroups[].logGroupName"
            groups = account.listed("logs", "describe_log_groups", path, logGroupNamePrefix=prefix)
            found += [("log group", each) for each in groups if each not in self._declared]
        for kind, id_ in found:
            yield Leftover(kind, id_, self.cluster.region, f"left by cluster {name}", False)

    def _controllers_groups(self) -> list[str]:
        found = {}
        for made_by in (
            {"Name": "tag-key", "Values": ["aws:eks:cluster-name", "elbv2.k8s.aws/cluster"]},
            {"Name": "group-name", "Values": ["k8s-elb-*"]},  # For a Classic Load Balancer.
        ):
            groups = self.account.listed(
                "ec2", "describe_security_groups", "SecurityGroups", Filters=[made_by]
            )
            found |= {each["GroupId"]: each.get("Tags") for each in groups}
        return [id_ for id_, tags in found.items() if self._is_ours(id_, tags)]

    def _delete_group(self, id_: str) -> bool:
        """False if the group is still in use. It then stays, and costs nothing."""
        with tolerating("DependencyViolation"):
            with tolerating("InvalidGroup.NotFound"):
                self.account.client("ec2").delete_security_group(GroupId=id_)
            return True
        return False

    def _instances(self, *filters: Any) -> list[str]:
        alive = {"Name": "instance-state-name", "Values": _NOT_ENDED}
        listed = self.account.listed(
            "ec2", "describe_instances", "Reservations[].Instances[]", Filters=[alive, *filters]
        )
        return [
            each["InstanceId"]
            for each in listed
            if self._is_ours(each["InstanceId"], each.get("Tags")) and not _is_managed(each)
        ]

    def _load_balancers(self) -> list[tuple[str, str | None]]:
        """Names and ARNs. A Service with no class gets a Classic Load Balancer, with no ARN."""
        account = self.account
        current = account.listed("elbv2", "describe_load_balancers", "LoadBalancers")
        classic = account.listed("elb", "describe_load_balancers", "LoadBalancerDescriptions")
        found = []
        for each in (*current, *classic):
            name, arn = each["LoadBalancerName"], each.get("LoadBalancerArn")
            # Ask one at a time: a load balancer that was just deleted would fail a whole batch.
            with tolerating("LoadBalancerNotFound"):
                if arn:
                    tagged = account.client("elbv2").describe_tags(ResourceArns=[arn])
                else:
                    tagged = account.client("elb").describe_tags(LoadBalancerNames=[name])
                tags = [tag for one in tagged["TagDescriptions"] for tag in one.get("Tags", [])]
                if self._is_ours(arn or name, tags):
                    found.append((name, arn))
        return found

    def _is_ours(self, id_: str, tags: Any) -> bool:
        return id_ not in self._declared and self.cluster.owns(tags)


def _is_managed(described: Any) -> bool:
    """Whether AWS manages the resource, as in Auto Mode, and deletes it with the cluster."""
    return bool(described.get("RequesterManaged") or described.get("Operator", {}).get("Managed"))
