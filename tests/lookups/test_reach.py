from tests.helpers import BARE, account, chart_values, planned, refused, with_subnets

SERVICES = "ec2 ecr.api ecr.dkr s3 eks eks-auth sqs elasticloadbalancing elasticfilesystem logs"


def closed(services=SERVICES):
    vpc = with_subnets(lambda _: {"default_route": "none"}).vpcs[0].model_dump()
    endpoints = [{"id": f"vpce-{s}", "name": f"ours-{s}", "service": s} for s in services.split()]
    return account({"vpcs": [vpc | {"endpoints": endpoints}]})


def test_a_closed_network_names_the_endpoints_and_the_mirror_that_it_lacks():
    errors = refused(closed("ec2 s3 ecr.api"))
    assert "ecr.dkr, eks, eks-auth, elastic" in errors["vpc_endpoint_lookup_overrides"]
    assert "no default route" in errors["image_registry"]


def test_a_closed_network_with_both_keeps_the_controllers_off_the_internet():
    plan = planned(closed(), image_registry="mirror.example.com")
    assert chart_values(plan, "/karpenter")["settings"]["isolatedVPC"] is True
    assert chart_values(plan, "aws-load-balancer-controller")["enableWafv2"] is False
    assert plan.outputs["vpc_endpoint_ids"]["s3"] == "vpce-s3"


def test_the_pattern_chooses_the_endpoints():
    plan = planned(
        closed(), **BARE, vpc_endpoint_lookup_overrides="*-ecr.*", skip_checks=["routes"]
    )
    assert sorted(plan.outputs["vpc_endpoint_ids"]) == ["ecr.api", "ecr.dkr"]
    errors = refused(closed(), vpc_endpoint_lookup_overrides="theirs-*")
    assert '"theirs-*"' in errors["vpc_endpoint_lookup_overrides"]


def test_two_endpoints_for_one_service_count_as_one():
    plan = planned(closed(f"{SERVICES} s3"), image_registry="mirror.example.com")
    assert "s3" not in plan.outputs["vpc_endpoint_ids"]


def test_a_skipped_check_makes_no_lookup():
    plan = planned(closed(""), **BARE, skip_checks=["routes", "vpc_endpoints"])
    assert not [token for token, _ in plan.lookups if "Route" in token or "Endpoint" in token]


def test_karpenter_lets_a_public_subnet_give_its_addresses():
    plan = planned(with_subnets(lambda _: {"default_route": "internet"}))
    assert "associatePublicIPAddress" not in plan.one("EC2NodeClass").inputs["spec"]
