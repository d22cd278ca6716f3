"""The checks of `create_vpc` against its region. tests/components/test_vpc.py has the rest."""

import pytest

from energon.offline.answers.direct import DIRECT_ANSWERS
from tests.helpers import SMALL, planned, refused

NEW = SMALL | {"create_vpc": True}
ENDPOINTS = NEW | {"vpc_options": {"endpoints": True}}
ZONES = ["us-east-1a", "us-east-1b", "us-east-1c"]


@pytest.fixture
def offer(monkeypatch):
    """Has EC2 offer the endpoint for EKS Auth only in some zones, or with None not at all."""

    def only_in(zones):
        def answer(ask):
            (name,) = ask["ServiceNames"]
            offered = zones if name == "com.amazonaws.us-east-1.eks-auth" else ZONES
            return offered and {"ServiceDetails": [{"AvailabilityZones": offered}]}

        monkeypatch.setitem(DIRECT_ANSWERS, "describe_vpc_endpoint_services", answer)

    return only_in


@pytest.mark.parametrize(
    ("options", "key"),
    [({"endpoints": True}, "endpoints"), ({"nat_gateways": "none"}, "nat_gateways")],
)
def test_an_endpoint_that_the_region_lacks_is_refused(offer, options, key):
    offer(None)
    errors = refused(**NEW, vpc_options=options)
    assert list(errors) == [f"vpc_options.{key}"]
    assert "for eks-auth, which us-east-1 does not offer" in errors[f"vpc_options.{key}"]


def test_an_endpoint_that_one_zone_lacks_is_refused_with_the_zones_that_have_it(offer):
    offer(ZONES[:2])
    assert "only in us-east-1a, us-east-1b" in refused(**ENDPOINTS)["vpc_options.endpoints"]
    assert planned(**ENDPOINTS, availability_zones=ZONES[:2]).one("VpcEndpoint", "eks-auth")


def test_only_an_endpoint_that_is_new_is_checked_and_the_check_can_be_skipped(offer):
    deployed = planned(**ENDPOINTS)
    offer(None)
    assert planned(deployed=deployed, **ENDPOINTS).one("VpcEndpoint", "eks-auth")
    assert planned(**ENDPOINTS, skip_checks=["vpc_endpoints"]).one("VpcEndpoint", "eks-auth")


def test_custom_networking_is_pointed_at_the_option_that_makes_pod_subnets():
    values = {"env": {"AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG": True}}
    (message,) = refused(**NEW, addons={"vpc-cni": {"configuration_values": values}}).values()
    assert "vpc_options.pod_cidr" in message
