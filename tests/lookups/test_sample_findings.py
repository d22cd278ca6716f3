"""A finding that rests on the sample account is a warning that says so, and the plan goes on."""

import pytest

from tests.helpers import AMI, SMALL, account, by_key, planned, refused, user_data

IAM = "arn:aws:iam::123456789012"
WORK = "eks_managed_node_groups.work"
POOL = "karpenter_node_pools.p"
SUBNETS = [f"subnet-{n}" for n in range(4)]


def work(**settings):
    return {"eks_managed_node_groups": {"work": settings}}


def pool(**settings):
    return {"enable_karpenter": True, "karpenter_node_pools": {"p": settings}}


def workloads(*accounts):
    arns = [f"arn:aws:iam::{each}:policy/app" for each in accounts]
    return {
        "pod_identities": {"a": {"namespace": "a", "service_account": "a", "policy_arns": arns}}
    }


INVENTED = [
    ("service_ipv4_cidr", {"service_ipv4_cidr": "10.42.0.0/16"}),
    (
        "efs_availability_zone_name",
        {"enable_efs": True, "efs_availability_zone_name": "us-east-1f"},
    ),
    ("control_plane_subnet_ids", {"subnet_ids": SUBNETS, "control_plane_subnet_ids": SUBNETS[::3]}),
    ("container_subnet_ids", {"container_subnet_ids": SUBNETS[:2]}),
    (
        "subnet_lookup_overrides.private",
        {"self_managed_node_groups": {"big": {"min_size": 4000, "max_size": 4000}}},
    ),
    (
        "subnet_lookup_overrides.private",
        {
            "subnet_lookup_overrides": {"private": "batcave-*"},
            "fargate_profiles": {"jobs": {"selectors": [{"namespace": "jobs"}]}},
        },
    ),
    ("cluster_admins", {"kubeconfig_role_arn": f"{IAM}:role/ci"}),
    (
        "kms_key_administrators",
        {
            "kms_key_enable_default_policy": False,
            "kms_key_administrators": ["arn:aws:iam::111122223333:root"],
        },
    ),
    ("iam_role_name", {"iam_role_name": "deployer"}),
    (
        "pod_identities.a.policy_arns",
        {"cluster_admins": [f"{IAM}:role/ops"]} | workloads("111122223333"),
    ),
    (f"{WORK}.kubernetes_version", work(kubernetes_version="1.35")),
    (f"{WORK}.disk_size", work(ami_id=AMI, disk_size=10)),
    (
        f"{WORK}.block_device_mappings.0.ebs.volume_size",
        work(ami_id=AMI, block_device_mappings=[{"device_name": "/dev/sda1", "ebs": {}}]),
    ),
    (f"{POOL}.disk_size", pool(ami_id=AMI, disk_size=10)),
    (f"{POOL}.ami_type", {"custom_ami_id": AMI} | pool(instance_families=["g5"])),
]
UNLISTED = [
    (f"{WORK}.instance_types", work(instance_types=["q9.large"])),
    (f"{WORK}.instance_types", work(instance_types=["q9.large", "m7g.large"])),
    (f"{POOL}.instance_families", pool(instance_families=["q9"])),
    (f"{POOL}.instance_sizes", pool(instance_families=["c5"], instance_sizes=["9xlarge"])),
    ("ami_type", {"eks_version": "1.38", "strict": False}),
]


def assert_warned(key, plan):
    assert "sample account" in by_key(plan.warnings)[key]
    assert plan.one("Cluster")


@pytest.mark.parametrize(("key", "keys"), INVENTED, ids=[key for key, _ in INVENTED])
def test_what_the_sample_invents_warns_and_the_same_in_a_described_account_refuses(key, keys):
    assert_warned(key, planned(**SMALL | keys, strict=True))
    assert "sample account" not in refused(account(**SMALL | keys), **SMALL | keys)[key]


@pytest.mark.parametrize(("key", "keys"), UNLISTED, ids=[key for key, _ in UNLISTED])
def test_what_the_catalogue_lacks_warns_offline_and_refuses_on_aws(key, keys, monkeypatch):
    assert_warned(key, planned(account(), **SMALL | {"strict": True} | keys))
    for module in ("instances", "pool_machines", "images"):
        monkeypatch.setattr(f"energon.lookups.compute.{module}.is_offline", lambda: False)
    assert key in refused(account(), **SMALL | keys)


def test_user_data_tells_the_family_of_an_image_that_the_sample_made_up():
    keys = SMALL | work(
        ami_id=AMI, bootstrap_extra_args='[settings.kernel]\nlockdown = "integrity"'
    )
    plan = planned(**keys)
    assert_warned(f"{WORK}.ami_type", plan)
    assert 'lockdown = "integrity"' in user_data(plan, "work")
    assert f"{WORK}.bootstrap_extra_args" in refused(account(**keys), **keys)


@pytest.mark.parametrize(
    ("key", "keys"),
    [
        ("subnet_ids", {"subnet_ids": SUBNETS[:1]}),
        (
            "efs_availability_zone_name",
            {"enable_efs": True, "efs_availability_zone_name": "eu-west-1a"},
        ),
        (
            "container_subnet_ids",
            {
                "availability_zones": ["us-east-1a", "us-east-1b"],
                "container_subnet_ids": SUBNETS[:1],
            },
        ),
        (
            "cluster_admins",
            {"kubeconfig_role_arn": f"{IAM}:role/ci", "cluster_admins": [f"{IAM}:role/ops"]},
        ),
        ("pod_identities.a.policy_arns", workloads("123456789012", "111122223333")),
        (f"{WORK}.disk_size", work(disk_size=10)),
        (f"{WORK}.instance_types", work(instance_types=["m5.larg"])),
    ],
)
def test_what_no_account_could_mend_is_still_refused(key, keys):
    assert key in refused(**SMALL | keys | {"aws:region": "us-east-1"})


@pytest.mark.parametrize(
    ("key", "arn"),
    [
        ("cloudwatch_log_group_kms_key_id", "arn:aws:kms:eu-west-1:123456789012:key/1"),
        ("iam_role_permissions_boundary", "arn:aws-us-gov:iam::aws:policy/PowerUserAccess"),
        ("argocd_certificate_arn", "arn:aws:acm:eu-west-1:123456789012:certificate/1"),
    ],
)
def test_the_region_is_the_samples_only_if_the_stack_names_none(key, arn):
    assert_warned(key, planned(**{key: arn}))
    assert key in refused(**{key: arn, "aws:region": "us-east-1"})
