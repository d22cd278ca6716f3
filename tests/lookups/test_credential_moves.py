"""Edits of a live stack that change how a service account gets its role."""

import json
from copy import deepcopy
from functools import cache

import pytest

from energon.config.platform.addon_kinds import EBS_CSI, OBSERVABILITY, POD_IDENTITY_AGENT, VPC_CNI
from tests.helpers import AMI, BARE, account, by_key, chart_values, inputs_by_name, planned, refused

SWITCH = "enable_eks_pod_identities"
REPORTS = {"namespace": "reports", "service_account": "reports"}
LIVE = BARE | {
    "enable_load_balancer_controller": True,
    "enable_observability": True,
    "pod_identities": {"reports": REPORTS},
}
IRSA = {SWITCH: False}
WINDOWS = {"eks_managed_node_groups": {"win": {"ami_type": "WINDOWS_CORE_2022_x86_64"}}}
ROLE = "arn:aws:iam::123456789012:role/own"
OWN_IRSA = {"service_account_role_arn": ROLE}
OWN_ASSOCIATION = {"pod_identity_association": [{"role_arn": ROLE, "service_account": "aws-node"}]}
POD_IDENTITY_TRUST, IRSA_TRUST = "sts:AssumeRole", "sts:AssumeRoleWithWebIdentity"


def cni(settings):
    return {"addons": {VPC_CNI: settings}}


def fargate(namespace):
    return {"fargate_profiles": {"some": {"selectors": [{"namespace": namespace}]}}}


@cache
def _new(text):
    return planned(**LIVE | json.loads(text))


def new(keys):
    return _new(json.dumps(keys))


def edited(deployed, keys):
    return planned(deployed=deployed, **LIVE | keys)


def trusted(role):
    return {each["Action"][0] for each in json.loads(role.inputs["assumeRolePolicy"])["Statement"]}


def pod_roles(plan):
    roles = plan.all("Role")
    return {r.urn: r for r in roles if "account" in r.inputs["assumeRolePolicy"]}


def irsa_role(addon):
    return addon.inputs.get("serviceAccountRoleArn")


def without_associations(plan, service_account):
    """The state after a user has finished one chart's or workload's move, and refreshed."""
    state = deepcopy(plan)
    state.resources.remove(state.one("PodIdentityAssociation", f"/{service_account}"))
    return state


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, IRSA),
        (IRSA, {}),
        ({}, WINDOWS),
        (WINDOWS, {}),
        ({}, fargate("amazon-cloudwatch")),
        ({}, cni(OWN_ASSOCIATION)),
        (cni(OWN_ASSOCIATION), {}),
        (cni(OWN_ASSOCIATION), IRSA),
        (cni(OWN_IRSA), {}),
        (IRSA, IRSA | cni(OWN_IRSA)),
        (fargate("reports"), IRSA),
        ({}, {"pod_identities": {"renamed": REPORTS}}),
        (IRSA, IRSA | {"pod_identities": {"renamed": REPORTS}}),
    ],
    ids=str,
)
def test_an_edit_takes_nothing_from_running_pods_and_settles_at_once(before, after):
    old = new(before)
    plan = edited(old, after)
    for urn, role in pod_roles(old).items():
        assert plan.by_urn[urn].inputs["name"] == role.inputs["name"]
        assert trusted(plan.by_urn[urn]) >= trusted(role)
    for association in old.all("PodIdentityAssociation"):
        assert plan.by_urn[association.urn].inputs == association.inputs
    for addon in old.all("Addon"):
        now = plan.by_urn[addon.urn]
        if addon.inputs.get("podIdentityAssociations"):
            assert now.inputs["podIdentityAssociations"]
        if irsa_role(addon):
            assert irsa_role(now) or "serviceAccountRoleArn" in now.ignore_changes
    assert inputs_by_name(edited(plan, after)) == inputs_by_name(plan)


def test_turning_pod_identity_off_prepares_every_role_and_gives_the_steps():
    plan = edited(new({}), IRSA)
    assert [trusted(role) for role in pod_roles(plan).values()] == [
        {POD_IDENTITY_TRUST, IRSA_TRUST}
    ] * 5
    assert "annotations" in chart_values(plan, "/aws-load-balancer-controller")["serviceAccount"]
    steps = by_key(plan.warnings)[SWITCH]
    assert steps.count("aws eks update-addon") == 3
    assert steps.count("aws eks delete-pod-identity-association") == 2
    assert plan.one("Role", VPC_CNI).outputs["arn"] in steps


def test_an_association_that_the_user_deleted_stays_deleted_and_loses_its_trust():
    plan = edited(without_associations(edited(new({}), IRSA), "reports"), IRSA)
    assert plan.all("PodIdentityAssociation", "reports") == []
    assert trusted(plan.one("Role", "pods-reports")) == {IRSA_TRUST}
    assert plan.one("Addon", POD_IDENTITY_AGENT)


def test_a_live_clusters_controllers_get_their_associations_after_the_agent():
    plan = edited(new(IRSA), {})
    agent = plan.one("Addon", POD_IDENTITY_AGENT)
    for name in (VPC_CNI, EBS_CSI):
        assert {agent, plan.one("Role", name)} <= plan.before(plan.one("Addon", name))
    assert agent in plan.before(plan.one("PodIdentityAssociation", "load-balancer-controller"))


def test_the_cloudwatch_agent_alone_uses_irsa_beside_windows_nodes():
    through_irsa = [addon for addon in new(WINDOWS).all("Addon") if irsa_role(addon)]
    assert [addon.inputs["addonName"] for addon in through_irsa] == [OBSERVABILITY]
    assert trusted(new(WINDOWS).one("Role", OBSERVABILITY)) == {IRSA_TRUST}
    assert "Windows" in by_key(edited(new({}), WINDOWS).warnings)[f"addons.{OBSERVABILITY}"]
    assert "Windows" in by_key(new(WINDOWS | {"enable_irsa": False}).warnings)["enable_irsa"]


@pytest.mark.parametrize(
    ("before", "after", "key", "step"),
    [
        ({}, fargate("kube-system"), "fargate_profiles", "Move them to IRSA first"),
        ({}, fargate("rep*"), "fargate_profiles", "reports/reports"),
        (fargate("reports"), {}, "fargate_profiles", "set that back in the next update"),
        (IRSA, {"enable_irsa": False}, "enable_irsa", "in a later one"),
        ({}, cni(OWN_IRSA), f"addons.{VPC_CNI}.service_account_role_arn", f"-arn {ROLE} "),
        (
            {"addons": {"fluent-bit": OWN_IRSA}},
            {"addons": {"fluent-bit": {}}},
            "addons.fluent-bit",
            "enabled: false",
        ),
        (
            {},
            IRSA | {"addons": {POD_IDENTITY_AGENT: {"enabled": False}}},
            f"addons.{POD_IDENTITY_AGENT}.enabled",
            "Remove the key",
        ),
    ],
    ids=str,
)
def test_an_edit_that_would_leave_a_pod_without_its_role_is_refused(before, after, key, step):
    assert step in refused(deployed=new(before), **LIVE | after)[key]


def test_the_steps_onto_fargate_and_off_it_are_accepted():
    moved = without_associations(edited(new({}), IRSA), "reports")
    on_fargate = edited(moved, fargate("reports"))
    assert trusted(on_fargate.one("Role", "pods-reports")) == {IRSA_TRUST}
    back = edited(edited(on_fargate, IRSA), {})
    assert back.one("PodIdentityAssociation", "reports")


def test_irsa_goes_with_a_warning_once_every_account_has_an_association():
    plan = edited(edited(new({}), IRSA), {"enable_irsa": False})
    assert "Restart those pods" in by_key(plan.warnings)["enable_irsa"]
    assert all(trusted(role) == {POD_IDENTITY_TRUST} for role in pod_roles(plan).values())


def test_a_renamed_workloads_old_key_can_name_a_new_workload():
    other = {"namespace": "other", "service_account": "other"}
    keys = {"pod_identities": {"renamed": REPORTS, "reports": other}}
    plan = edited(new({}), keys)
    arns = plan.outputs["service_account_role_arns"]
    assert arns["pods-renamed"] == new({}).outputs["service_account_role_arns"]["pods-reports"]
    assert arns["pods-reports"] != arns["pods-renamed"]
    assert inputs_by_name(edited(plan, keys)) == inputs_by_name(plan)


@pytest.mark.parametrize(("running", "is_a_leap"), [("v1.20.0", True), ("v1.21.0", False)])
def test_a_cni_upgrade_of_more_than_one_minor_version_gets_a_warning(running, is_a_leap):
    state = deepcopy(new({"eks_version": "1.35"}))
    state.one("Addon", VPC_CNI).outputs["addonVersion"] = f"{running}-eksbuild.1"
    plan = edited(state, {"eks_version": "1.36"})
    warning = by_key(plan.warnings).get(f"addons.{VPC_CNI}.addon_version", "")
    assert ("Pin a v1.21 version first" in warning) == is_a_leap


def test_a_group_that_only_its_image_shows_to_be_windows_gets_the_warning_too():
    image = {"id": AMI, "name": "own", "windows": True, "volumes": {"/dev/sda1": 50}}
    sample = account({"images": [*account().model_dump()["images"], image]})
    groups = {"self_managed_node_groups": {"win": {"ami_id": AMI, "instance_type": "m5.large"}}}
    plan = planned(sample, new({}), **LIVE | groups)
    assert "Windows" in by_key(plan.warnings)[f"addons.{OBSERVABILITY}"]
