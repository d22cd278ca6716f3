import pytest

from energon import ClusterConfig, ConfigError
from tests.helpers import BARE, BASE, DEPLOYER, SSO, attempt, by_key, config, invalid, warnings

VIEW = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"


def entry(**settings):
    return {"eks_access_entries": {"e": {"principal_arn": DEPLOYER} | settings}}


def node_rule(**settings):
    rule = {"from_port": 1, "to_port": 2, "self": True} | settings
    return {"eks_security_group_additional_rules": {"r": rule}}


def test_bad_values_unknown_keys_and_conflicts_are_reported_together():
    errors = invalid(
        ado="",
        eks_versoin="1.36",
        eks_main_nodes_min_size=9,
        node_taints={"a": "Sometimes"},
        addons={"coredns": {"before_compute": True, "most_recnt": True}},
    )
    assert set(errors) == {
        "ado",
        "eks_versoin",
        "eks_main_nodes_min_size",
        "node_taints.a",
        "addons.coredns.before_compute",
        "addons.coredns.most_recnt",
    }
    assert "Did you mean eks_version?" in errors["eks_versoin"]


def test_a_bad_value_causes_no_false_conflict():
    assert set(invalid(eks_main_nodes_max_size="many", eks_main_nodes_min_size=9)) == {
        "eks_main_nodes_max_size"
    }


@pytest.mark.parametrize(
    ("keys", "key", "words"),
    [
        ({"cluster_custom_name": "-a"}, "cluster_custom_name", "letter or digit"),
        ({"cluster_custom_name": "a" * 101}, "cluster_custom_name", "100"),
        *(
            ({"domain_name": None, key: value}, "domain_name", f"remove {key}")
            for key, value in {
                "argocd_ingress_enabled": True,
                "argocd_access": {"cidr_blocks": ["10.0.0.0/8"]},
                "argocd_certificate_arn": "arn:aws:acm:us-east-1:123456789012:certificate/a",
                "load_balancer_log_bucket": "logs",
            }.items()
        ),
        ({"domain_name": "https://a.b"}, "domain_name", "no scheme"),
        ({"tags": {"AWS:x": "1"}}, "tags.AWS:x", "reserves"),
        ({"tags": {"a": "x" * 257}}, "tags.a", "256"),
        ({"iam_role_path": "teams"}, "iam_role_path", "start and end with /"),
        ({"vpc_id": "vpc-1", "vpc_lookup_override": "a"}, "vpc_lookup_override", "vpc_id"),
        ({"service_ipv4_cidr": "10.0.0.1/16"}, "service_ipv4_cidr", "10.0.0.0/16"),
        ({"service_ipv4_cidr": "8.8.0.0/16"}, "service_ipv4_cidr", "/12 to /24"),
        ({"endpoint_private_access": False}, "endpoint_private_access", "both false"),
        ({"endpoint_public_access_cidrs": ["8.8.8.0/24"]}, "endpoint_public_access_cidrs", "needs"),
        (
            {"cloudwatch_log_group_retention_in_days": 10},
            "cloudwatch_log_group_retention_in_days",
            "14",
        ),
        ({"eks_main_nodes_desired_size": 7}, "eks_main_nodes_desired_size", "max_size"),
        (
            {"node_labels": {"node-role.kubernetes.io/x": ""}},
            "node_labels.node-role.kubernetes.io/x",
            "never join",
        ),
        (
            {"node_labels": {"eks.amazonaws.com/x": "1"}},
            "node_labels.eks.amazonaws.com/x",
            "reserves",
        ),
        ({"kp_chart_version": "0.37.0"}, "kp_chart_version", "v1beta1"),
        (
            {"cluster_admins": [DEPLOYER]} | entry(),
            "eks_access_entries.e.principal_arn",
            "one entry",
        ),
        (
            {"cluster_admins": ["arn:aws:sts::123456789012:assumed-role/a/b"]},
            "cluster_admins.0",
            "STS",
        ),
        (
            entry(kubernetes_groups=["system:masters"]),
            "eks_access_entries.e.kubernetes_groups.0",
            "reserves",
        ),
        (entry(type="EC2_LINUX", user_name="a"), "eks_access_entries.e.user_name", "STANDARD"),
        (
            entry(
                policy_associations={
                    "v": {"policy_arn": VIEW, "access_scope": {"type": "namespace"}}
                }
            ),
            "eks_access_entries.e.policy_associations.v.access_scope.namespaces",
            "required",
        ),
        (node_rule(self=False), "eks_security_group_additional_rules.r", "no peer"),
        (node_rule(protocol="all"), "eks_security_group_additional_rules.r.protocol", "every port"),
        (node_rule(from_port=3), "eks_security_group_additional_rules.r.from_port", "to_port"),
        (
            {"node_security_group_enable_recommended_rules": False},
            "node_security_group_enable_recommended_rules",
            "egress",
        ),
        ({"addons": {"vpc-cni": {"enabled": False}}}, "addons.vpc-cni.enabled", "no node"),
        (
            {"addons": {"eks-pod-identity-agent": {"before_compute": False}}},
            "addons.eks-pod-identity-agent.before_compute",
            "CNI",
        ),
        (
            {"addons": {"coredns": {"configuration_values": "{a: ["}}},
            "addons.coredns.configuration_values",
            "line",
        ),
        (
            {"enable_eks_pod_identities": False, "enable_irsa": False},
            "enable_irsa",
            "get their roles",
        ),
        (SSO | {"okta_client_secret": "s"}, "okta_client_secret_name", "Keep one"),
        (SSO | {"okta_issuer": "https://a-admin.okta.com"}, "okta_issuer", "admin console"),
        (
            {"argocd_group_roles": {"a\ng, x, role:admin": "readonly"}},
            r"argocd_group_roles.a\ng, x, role:admin",
            "one line",
        ),
    ],
)
def test_a_mistake_is_refused_under_its_key_with_the_fix(keys, key, words):
    assert words in invalid(**keys)[key]


@pytest.mark.parametrize(
    ("keys", "key", "words"),
    [
        ({"eks_version": "1.33"}, "eks_version", "extended support"),
        ({"eks_version": "1.40", "enable_karpenter": False}, "eks_version", "newer"),
        ({"gold_image_date": "2026-11", "custom_ami_id": "ami-1"}, "custom_ami_id", "wins"),
        (SSO | {"argocd_group_roles": {}}, "argocd_group_roles", "nobody"),
        ({"endpoint_public_access": True}, "endpoint_public_access", "whole internet"),
    ],
)
def test_a_doubtful_value_works_with_a_warning(keys, key, words):
    assert words in warnings(**keys)[key]


def test_a_copy_is_validated_too():
    with pytest.raises(ConfigError, match="eks_version"):
        config().model_copy(update={"eks_version": "latest"})


def test_a_plain_client_secret_is_never_repeated():
    keys = SSO | {"okta_client_secret_name": None, "okta_client_secret": "canary"}
    assert "plain text" in warnings(**keys)["okta_client_secret"]
    assert "canary" not in repr(config(**keys))
    with pytest.raises(ConfigError) as refusal:
        ClusterConfig(**BASE | keys | {"okta_client_secret": "canary\tand more"})
    assert "canary" not in str(refusal.value)


def test_a_secret_that_would_reach_aws_in_the_clear_is_refused_unseen():
    plan = attempt(tags={"token": {"secure": "v1:abc"}}, env="")
    assert set(by_key(plan.errors)) == {"tags", "env"}
    assert "stand-in" not in str(plan.errors)


def test_a_fips_cluster_with_no_image_chosen_takes_a_release_of_bottlerocket():
    groups = {"a": {"ami_release_version": "1.66.0-1a2b3c4d"}}
    keys = BARE | {"ami_type": None, "eks_managed_node_groups": groups}
    assert attempt(**keys, fips=True).errors == []
    assert list(invalid(**keys)) == ["eks_managed_node_groups.a.ami_release_version"]


@pytest.mark.parametrize(
    "subnets",
    [
        {},
        {"container_subnet_ids": ["subnet-a", "subnet-b"]},
        {"subnet_lookup_overrides": {"container": "pods-*"}},
        {"create_vpc": True, "vpc_options": {"pod_cidr": "100.64.0.0/16"}},
    ],
)
def test_a_cni_without_defaults_must_be_told_how_to_find_the_pod_subnets(subnets):
    env = {"AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG": "true"}
    cni = {"use_defaults": False, "service_account_role_arn": DEPLOYER}
    keys = subnets | {"addons": {"vpc-cni": cni | {"configuration_values": {"env": env}}}}
    assert "ENI_CONFIG_LABEL_DEF" in invalid(**keys)["addons.vpc-cni.use_defaults"]
    env["ENI_CONFIG_LABEL_DEF"] = "topology.kubernetes.io/zone"
    assert warnings(**keys) == {}
