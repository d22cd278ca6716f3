"""Each quota at its edge. What a plan declares is counted here, apart from Energon's own counts."""

import json
import re
from collections import Counter

import botocore.session
import pytest
import yaml

from energon.config.foundation import quotas
from energon.config.quota_rules import access_entries, pod_identity_associations
from energon.lookups.foundation import rule_counts
from energon.lookups.foundation.network import Vpc
from energon.policies import trust
from energon.policies.document import Place
from tests.helpers import (
    DEPLOYER,
    ROOT,
    SMALL,
    account,
    attempt,
    by_key,
    config,
    invalid,
    planned,
    refused,
    schemas,
    user_data,
    warnings,
)

IAM = "arn:aws:iam::123456789012"
GROUPS, RULES = "eks_managed_node_groups", "eks_security_group_additional_rules"
HYBRID = {"remote_network_config": {"remote_node_networks": {"cidrs": ["172.16.0.0/16"]}}}
FARGATE = {"fargate_profiles": {"jobs": {"selectors": [{"namespace": "jobs"}]}}}
NARROW = {"node_security_group_enable_recommended_rules": False}


def ranges(count, first=10):
    return [f"{first}.{n // 256}.{n % 256}.0/24" for n in range(count)]


def ids(prefix, count):
    return [f"{prefix}-{n:017x}" for n in range(count)]


def policies(count):
    return [f"{IAM}:policy/p{n}" for n in range(count)]


def named(count, value):
    return {f"n{n}": value for n in range(count)}


def work(**settings):
    return {GROUPS: {"work": settings}}


def port(number, **peers):
    return {"from_port": number, "to_port": number} | peers


def declared_rules(plan):
    """The rules in each group, direction and IP family, with those that EKS gives its own group."""
    groups = {each.outputs["id"]: each.name for each in plan.all("SecurityGroup")}
    counts = Counter()
    for kind, direction in (("Ingress", "inbound"), ("Egress", "outbound")):
        for rule in (each.inputs for each in plan.all(f"SecurityGroup{kind}Rule")):
            group = groups.get(rule["securityGroupId"], "primary").rpartition("/")[2]
            counts[group, direction, "IPv4"] += "cidrIpv6" not in rule
            counts[group, direction, "IPv6"] += "cidrIpv4" not in rule
    is_ipv6 = plan.one("Cluster").inputs["kubernetesNetworkConfig"]["ipFamily"] == "ipv6"
    for direction, ipv4, ipv6 in (("inbound", 1, 1), ("outbound", 2, 1 + is_ipv6)):
        counts["primary", direction, "IPv4"] += ipv4
        counts["primary", direction, "IPv6"] += ipv6
    return {key: count for key, count in counts.items() if count and key[0] != "efs"}


MIXED_RULES = {
    "web": port(80, cidr_blocks=ranges(3), ipv6_cidr_blocks=["2001:db8::/56"], self=True),
    "web-again": port(80, cidr_blocks=ranges(4), prefix_list_ids=ids("pl", 2)),
    "ours-too": port(443, source_cluster_security_group=True),
    "out": port(443, type="egress", cidr_blocks=["0.0.0.0/0"]),
}
ALL_OUT = {"out": port(0, type="egress", protocol="all", cidr_blocks=["0.0.0.0/0"])}


@pytest.mark.parametrize(
    "keys",
    [
        {RULES: MIXED_RULES, "ip_family": "ipv6", "ssh": {"cidr_blocks": ranges(2)}},
        {RULES: MIXED_RULES} | NARROW | HYBRID | FARGATE,
        {RULES: ALL_OUT, "argocd_access": {"security_group_ids": ids("sg", 2)}} | NARROW,
        {
            RULES: MIXED_RULES | {"all": ALL_OUT["out"]},
            "create_node_security_group": False,
            "api_access": {"cidr_blocks": ranges(2), "prefix_list_ids": ids("pl", 1)},
            "security_group_additional_rules": {"a": port(1, source_node_security_group=True)},
        }
        | work(remote_access={"source_security_group_ids": ids("sg", 3)}),
        work(enable_efa_support=True, placement={"availability_zone": "us-east-1a"}),
        {RULES: MIXED_RULES, "create_security_group": False} | NARROW | HYBRID,
        {RULES: MIXED_RULES, "create_security_group": False, "create_node_security_group": False},
    ],
)
def test_the_counted_rules_are_the_declared_ones(keys):
    labels = {
        rule_counts.CLUSTER: "cluster",
        rule_counts.NODES: "nodes",
        rule_counts.PRIMARY: "primary",
        rule_counts.ARGO_CD: "argocd",
        f"the security group for the EFA of {GROUPS}.work": "nodes-work-efa",
    }
    plan = planned(**keys)
    vpc = Vpc("", "", plan.account.vpcs[0].cidr_blocks)
    counted = {
        (labels.get(group, "nodes-work-remote"), *rest): len(rules)
        for (group, *rest), rules in rule_counts.RuleCounts(config(**keys), vpc).rules.items()
    }
    assert counted == declared_rules(plan)


def test_the_sixty_first_rule_is_warned_of_even_under_strict():
    def plan(count):
        return planned(**SMALL, strict=True, ssh={"cidr_blocks": ranges(count)})

    full, over = plan(51), plan(52)
    assert (declared_rules(full)["nodes", "inbound", "IPv4"], full.warnings) == (60, [])
    message = by_key(over.warnings)["ssh.cidr_blocks"]
    assert "61 inbound IPv4 rules, counting 9 that Energon" in message
    assert '"Inbound or outbound rules per security group"' in message


@pytest.mark.parametrize(
    ("keys", "most"),
    [
        ({}, 500),
        ({"additional_security_group_ids": ids("sg", 3)}, 200),
        (work(vpc_security_group_ids=ids("sg", 15)), 62),
    ],
)
def test_rules_times_groups_stay_within_a_thousand(keys, most):
    def problems(count):
        stack = config(**SMALL, **keys, ssh={"cidr_blocks": ranges(count - 9)})
        return [each.fatal for each in rule_counts.rule_problems(stack, Vpc("", "", []))]

    assert (problems(most), problems(most + 1)) == ([False], [True])


@pytest.mark.parametrize("key", [RULES, "security_group_additional_rules"])
def test_rules_times_sources_are_held_to_the_hard_limit(key):
    rules = {f"r{n}": port(n, cidr_blocks=ranges(150)) for n in range(20)}
    assert re.search(
        r"3,00\d inbound IPv4 .* limit is 1,000", refused(**SMALL, **{key: rules})[key]
    )


def selectors(count, labels=0):
    each = [{"namespace": f"n{n}", "labels": named(labels, "x")} for n in range(count)]
    return {"fargate_profiles": {"p": {"selectors": each}}}


def workload(**settings):
    return {"pod_identities": {"app": {"namespace": "a", "service_account": "a"} | settings}}


def attachments(name):
    return lambda plan: len(plan.all("RolePolicyAttachment", name))


# The quota, the key, a config that uses `n` of it, and how much of it a plan uses.
DEFAULTS = [
    (
        quotas.INTERFACE_GROUPS,
        f"{GROUPS}.work.vpc_security_group_ids",
        lambda n: work(
            vpc_security_group_ids=ids("sg", n - 2),
            remote_access={"source_security_group_ids": ["sg-ff"]},
        ),
        lambda plan: len(plan.one("LaunchTemplate", "work").inputs["vpcSecurityGroupIds"]),
    ),
    (
        quotas.ROLE_POLICIES,
        f"{GROUPS}.work.iam_role_additional_policies",
        lambda n: work(
            iam_role_additional_policies=[
                *policies(n - 3),
                "arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore",
            ]
        ),
        attachments("nodes-work"),
    ),
    (
        quotas.ROLE_POLICIES,
        "hybrid_node_role.policies",
        lambda n: HYBRID | {"hybrid_node_role": {"policies": policies(n - 2)}},
        attachments("hybrid"),
    ),
    (
        quotas.ROLE_POLICIES,
        "pod_identities.app.policy_arns",
        lambda n: workload(policy_arns=policies(n)),
        attachments("pods-app"),
    ),
    (
        quotas.MANAGED_GROUPS,
        GROUPS,
        lambda n: {GROUPS: named(n - 1, {})},
        lambda plan: len(plan.all("NodeGroup")),
    ),
    (
        quotas.GROUP_NODES,
        "eks_main_nodes_max_size",
        lambda n: {"eks_main_nodes_max_size": n},
        lambda plan: plan.one("NodeGroup").inputs["scalingConfig"]["maxSize"],
    ),
    (
        quotas.FARGATE_PROFILES,
        "fargate_profiles",
        lambda n: {
            "create_main_node_group": False,
            "fargate_profiles": named(n - 1, {"selectors": [{"namespace": "jobs"}]}),
        },
        lambda plan: len(plan.all("FargateProfile")),
    ),
    (
        quotas.SELECTOR_LABELS,
        "fargate_profiles.p.selectors.0.labels",
        lambda n: selectors(1, n),
        lambda plan: len(plan.one("FargateProfile").inputs["selectors"][0]["labels"]),
    ),
]


@pytest.mark.parametrize(("quota", "key", "keys", "used"), DEFAULTS, ids=[d[1] for d in DEFAULTS])
def test_one_past_a_default_quota_names_the_quota_to_raise(quota, key, keys, used):
    full = planned(**SMALL | keys(quota.default))
    assert used(full) == quota.default
    assert key not in by_key(full.warnings)
    assert f'"{quota.name}"' in warnings(**SMALL | keys(quota.default + 1))[key]
    if quota.most:
        assert config(**SMALL | keys(quota.most))
        assert f"limit is {quota.most}" in invalid(**SMALL | keys(quota.most + 1))[key]


def types(count):
    return [f"m5.{n}xlarge" for n in range(count)]


def mixed(count):
    overrides = [{"instance_type": each} for each in types(count)]
    policy = {"mixed_instances_policy": {"launch_template": {"override": overrides}}}
    return {"self_managed_node_groups": {"own": policy}}


def pool(**settings):
    return {"karpenter_node_pools": {"p": settings}}


def public(count):
    return {"endpoint_public_access": True, "endpoint_public_access_cidrs": ranges(count, 8)}


def remote(count):
    return {"remote_network_config": {"remote_node_networks": {"cidrs": ranges(count)}}}


def associations(count):
    accounts = [{"service_account": f"a{n}", "role_arn": DEPLOYER} for n in range(count - 2)]
    return SMALL | {"addons": {"adot": {"pod_identity_association": accounts}}}


LISTS = [
    (quotas.PROFILE_SELECTORS, selectors),
    (quotas.CONTROL_PLANE_GROUPS, lambda n: {"additional_security_group_ids": ids("sg", n - 1)}),
    (
        quotas.CONTROL_PLANE_GROUPS,
        lambda n: {"additional_security_group_ids": ids("sg", n), "create_security_group": False},
    ),
    (quotas.PUBLIC_RANGES, public),
    (quotas.REMOTE_RANGES, remote),
    (quotas.TAINTS, lambda n: work(taints=named(n, "NoSchedule"))),
    (quotas.MANAGED_TYPES, lambda n: work(instance_types=types(n))),
    (quotas.MIXED_TYPES, mixed),
    (quotas.POOL_BUDGETS, lambda n: pool(disruption={"budgets": [{"nodes": "1"}] * n})),
    (
        quotas.ACCESS_ENTRIES,
        lambda n: {"cluster_admins": [f"{IAM}:role/{i}" for i in range(n - 2)]},
    ),
    (quotas.POD_IDENTITIES, associations),
]


@pytest.mark.parametrize(("quota", "keys"), LISTS, ids=[quota.name for quota, _ in LISTS])
def test_one_past_a_fixed_limit_is_refused(quota, keys):
    assert config(**keys(quota.most))
    (message,) = invalid(**keys(quota.most + 1)).values()
    assert "the limit is" in message


def test_the_counted_entries_and_associations_are_the_declared_ones():
    shared = {"iam_role_arn": f"{IAM}:role/nodes"}
    keys = HYBRID | FARGATE | workload() | {"cluster_admins": [DEPLOYER]}
    keys |= {"self_managed_node_groups": {"a": shared, "b": shared, "c": {}}}
    plan, stack = planned(**keys), config(**keys)
    made_by_eks = len(plan.all("NodeGroup")) + len(plan.all("FargateProfile"))
    assert access_entries(stack) == len(plan.all("AccessEntry")) + made_by_eks
    of_addons = sum(len(a.inputs.get("podIdentityAssociations", [])) for a in plan.all("Addon"))
    assert pod_identity_associations(stack) == len(plan.all("PodIdentityAssociation")) + of_addons


def assert_edge(most, key, keys, size, start):
    """`keys(n)` grows by one unit with `n`. It must plan at exactly `most`, and not one past."""
    room = start + most - size(planned(**keys(start)))
    assert size(planned(**keys(room))) == most
    assert f"{most:,}" in re.sub(r"(?<=\d)(\d{3})\b", r",\1", refused(**keys(room + 1))[key])


def test_an_inline_policy_counts_the_version_that_energon_adds():
    def keys(n):
        statement = {"Effect": "Allow", "Action": "s3:*", "Resource": "x" * n}
        return SMALL | workload(inline_policy={"Statement": [statement]})

    def size(plan):
        return len(plan.one("RolePolicy", "pods-app").inputs["policy"])

    assert_edge(quotas.INLINE_POLICY.most, "pod_identities.app.inline_policy", keys, size, 1)


@pytest.mark.parametrize("more", [{}, {"iam_role_path": f"/{'p' * 500}/"}])
def test_the_longest_key_policy_decides(more):
    def keys(n):
        admins = [f"arn:aws:iam::111122223333:role/{'p' * 400}/r{i}" for i in range(70)]
        admins += [
            f"arn:aws:iam::111122223333:role/{'q' * (n // 4 + (i < n % 4))}/s{i}" for i in range(4)
        ]
        return SMALL | more | {"kms_key_administrators": admins, "skip_checks": ["iam"]}

    def size(plan):
        return max(len(key.inputs["policy"].encode()) for key in plan.all("Key"))

    assert_edge(quotas.KEY_POLICY.most, "kms_key_administrators", keys, size, 8)


def test_user_data_is_counted_as_ec2_gets_it():
    def keys(n):
        return SMALL | {"node_pre_bootstrap_script": "#" * n}

    def size(plan):
        return len(user_data(plan).encode())

    assert_edge(quotas.USER_DATA.most, "node_pre_bootstrap_script", keys, size, 10)


def test_a_pools_labels_share_a_limit_with_its_requirements():
    def size(plan):
        template = plan.one("NodePool").inputs["spec"]["template"]
        return len(template["metadata"]["labels"]) + len(template["spec"]["requirements"])

    def keys(n):
        return SMALL | {"enable_karpenter": True} | pool(labels=named(n, "x"))

    assert_edge(quotas.POOL_REQUIREMENTS.most, "karpenter_node_pools.p.labels", keys, size, 1)


def test_a_pool_takes_thirty_subnets():
    def size(plan):
        return len(plan.one("EC2NodeClass").inputs["spec"]["subnetSelectorTerms"])

    def keys(n):
        return SMALL | {"enable_karpenter": True, "subnet_ids": ids("subnet", n)}

    assert_edge(quotas.POOL_SUBNETS.most, "subnet_ids", keys, size, 3)


def with_private_subnets(count, last=""):
    vpc = account().vpcs[0].model_dump()
    first, second, *_ = vpc["subnets"]
    names = [*ids("subnet", count - 1), f"subnet-f{last}"]
    subnets = [(first, second)[n % 2] | {"id": name} for n, name in enumerate(names)]
    return account({"vpcs": [vpc | {"subnets": subnets}]})


def test_an_auto_scaling_groups_subnets_fit_its_request():
    keys = SMALL | {"self_managed_node_groups": {"own": {}}, "skip_checks": ["routes"]}
    plan = planned(with_private_subnets(200, "0" * 17), **keys)
    subnets = plan.one("aws:autoscaling/group:Group").inputs["vpcZoneIdentifiers"]
    assert len(",".join(subnets)) == quotas.SCALING_SUBNETS.most
    errors = refused(with_private_subnets(200, "0" * 18), **keys)
    assert "5,001 characters" in errors["subnet_lookup_overrides.private"]


def test_the_stored_choices_fit_their_parameter():
    def plan(n):
        return attempt(with_private_subnets(3, "0" * n), **SMALL)

    def size(n):
        return len(plan(n).one("Parameter", "choices").inputs["insecureValue"])

    room = quotas.PARAMETER.most - size(0)
    assert size(room) == quotas.PARAMETER.most
    assert "8,193 bytes" in by_key(plan(room + 1).errors)["subnet_lookup_overrides.private"]


def test_the_longest_names_leave_energons_own_policies_within_their_limits():
    place = Place("aws-us-gov", "amazonaws.com", "us-gov-west-1", "123456789012")
    cluster, pod = "c" * 100, ("n" * 63, "s" * 253)
    issuer = f"oidc.eks.us-gov-west-1.amazonaws.com/id/{'0' * 32}"
    web = trust.irsa(place.arn("iam", f"oidc-provider/{issuer}"), issuer, *pod)
    anchors = [place.arn("rolesanywhere", f"trust-anchor/{'0' * 36}")] * 6
    both = trust.either(trust.pod_identity(place, cluster, *pod), web)
    for document in (both, trust.roles_anywhere(anchors)):
        assert len(json.dumps(document, separators=(",", ":"))) <= quotas.TRUST_POLICY.default
    plan = planned(cluster_custom_name=cluster, **{"aws:region": "us-gov-west-1"})
    assert max(len(p.inputs["policy"]) for p in plan.all("RolePolicy")) <= quotas.INLINE_POLICY.most


def test_the_figures_are_those_in_awss_service_models():
    model = botocore.session.get_session().get_service_model

    def member(service, shape, name):
        return model(service).shape_for(shape).members[name]

    subnets = member("autoscaling", "CreateAutoScalingGroupType", "VPCZoneIdentifier")
    assert subnets.metadata["max"] == quotas.SCALING_SUBNETS.most
    assert model("eks").shape_for("TagMap").metadata["max"] == quotas.TAGS.most
    for where, words in {
        ("autoscaling", "LaunchTemplateOverrides", "InstanceType"): f"{quotas.MIXED_TYPES.most} in",
        ("eks", "CreateNodegroupRequest", "instanceTypes"): f"0-{quotas.MANAGED_TYPES.most} in",
        ("ssm", "PutParameterRequest", "Value"): f"{quotas.PARAMETER.most // 1024} KB",
    }.items():
        assert f" {words}" in member(*where).documentation


def test_the_figures_are_those_in_karpenters_crds():
    def spec(name):
        crd = yaml.load((schemas() / "crds" / name).read_text("utf-8"), yaml.CSafeLoader)
        return crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]

    node_class = spec("karpenter.k8s.aws_ec2nodeclasses.yaml")["properties"]
    claim = spec("karpenter.sh_nodeclaims.yaml")["properties"]
    disruption = spec("karpenter.sh_nodepools.yaml")["properties"]["disruption"]["properties"]
    assert node_class["subnetSelectorTerms"]["maxItems"] == quotas.POOL_SUBNETS.most
    assert claim["requirements"]["maxItems"] == quotas.POOL_REQUIREMENTS.most
    assert disruption["budgets"]["maxItems"] == quotas.POOL_BUDGETS.most


def test_the_manual_has_the_table():
    def cell(number):
        return f" {number:,} " if number else " "

    table = [each for each in vars(quotas).values() if isinstance(each, quotas.Quota)]
    rows = [f"| {q.name} |{cell(q.default)}|{cell(q.most)}| {q.source} |" for q in table]
    page = (ROOT / "docs/quotas.md").read_text("utf-8")
    assert re.findall(r"^\|.*\d.*\|$", page, re.MULTILINE) == rows
