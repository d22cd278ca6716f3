"""The calls that lookups make through boto3, answered in AWS's own shapes."""

from collections.abc import Callable

from energon.offline import catalog
from energon.offline.account import Account, CapacityReservation, Cluster, Insight
from energon.offline.answers.question import Answer, Question
from energon.offline.stand_ins import place_of


def described_reservation(account: Account, reservation: CapacityReservation) -> Answer:
    subnets = (subnet for vpc in account.vpcs for subnet in vpc.subnets)
    zone, group = reservation.zone, reservation.placement_group
    zone_id = next((each.zone_id for each in subnets if each.zone == zone), catalog.zone_id(zone))
    group_arn = place_of(account.id, account.region).arn("ec2", f"placement-group/{group}")
    return {
        "CapacityReservationId": reservation.id,
        "State": reservation.state,
        "InstanceType": reservation.instance_type,
        "AvailabilityZone": zone,
        "AvailabilityZoneId": zone_id,
        "TotalInstanceCount": reservation.size,
        "ReservationType": "capacity-block" if reservation.capacity_block else "default",
        "InstancePlatform": reservation.platform,
        "Tenancy": reservation.tenancy,
    } | ({"PlacementGroupArn": group_arn} if group else {})


def _reservations(ask: Question) -> Answer:
    ids, account = ask["CapacityReservationIds"], ask.account
    found = [each for each in account.capacity_reservations if each.id in ids]
    return {"CapacityReservations": [described_reservation(account, each) for each in found]}


def _placement_groups(ask: Question) -> Answer:
    found = [each for each in ask.account.placement_groups if each.name in ask["GroupNames"]]
    return {
        "PlacementGroups": [
            {"GroupName": each.name, "Strategy": each.strategy, "PartitionCount": each.partitions}
            for each in found
        ]
    }


def described_insight(id_: str, insight: Insight) -> Answer:
    version = insight.kubernetes_version
    return {
        "id": id_,
        "name": insight.name,
        "category": insight.category,
        "insightStatus": {"status": insight.status, "reason": insight.reason},
        "recommendation": insight.recommendation,
    } | ({"kubernetesVersion": version} if version else {})


def is_wanted_insight(described: Answer, filter_: Answer) -> bool:
    has = {
        "categories": described["category"],
        "kubernetesVersions": described.get("kubernetesVersion"),
        "statuses": described["insightStatus"]["status"],
    }
    return all(has[name] in values for name, values in filter_.items() if values)


def _cluster(ask: Question) -> Cluster:
    return next(c for c in ask.account.clusters if c.name == (ask["clusterName"] or ask["name"]))


def _insights(ask: Question) -> list[Answer]:
    return [described_insight(str(n), each) for n, each in enumerate(_cluster(ask).insights)]


def _upgrade(ask: Question) -> Answer:
    began = _cluster(ask).upgraded_at
    return {"update": {"type": "VersionUpdate", "status": "Successful", "createdAt": began}}


DIRECT_ANSWERS: dict[str, Callable[[Question], Answer]] = {
    "describe_capacity_reservations": _reservations,
    "describe_placement_groups": _placement_groups,
    "describe_insight": lambda ask: {"insight": _insights(ask)[int(ask["id"])]},
    "describe_update": _upgrade,
    "describe_vpc_endpoint_services": lambda ask: {"ServiceNames": ask["ServiceNames"]},
    "list_insights": lambda ask: {
        "insights": [each for each in _insights(ask) if is_wanted_insight(each, ask["filter"])]
    },
    "list_updates": lambda ask: {"updateIds": ["upgrade"] if _cluster(ask).upgraded_at else []},
}
