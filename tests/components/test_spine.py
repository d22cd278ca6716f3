"""The main path through the parts: control plane, rules, nodes, Karpenter and Argo CD."""

import csv
import json
from dataclasses import replace

import pytest
import yaml

from energon import EnergonCluster
from energon.testing import plan as plan_program
from tests.helpers import (
    BARE,
    SSO,
    addon_values,
    chart_values,
    config,
    mime_parts,
    planned,
    shipped,
    statements,
    user_data,
)


def rules(plan, group):
    made = [*plan.all("SecurityGroupIngressRule"), *plan.all("SecurityGroupEgressRule")]
    prefix = f"main-security/{group}/"
    return {rule.name.removeprefix(prefix): rule for rule in made if rule.name.startswith(prefix)}


def test_the_control_plane_is_private_and_encrypted():
    cluster = shipped("dev").one("Cluster").inputs
    assert cluster["vpcConfig"]["endpointPrivateAccess"]
    assert not cluster["vpcConfig"]["endpointPublicAccess"]
    assert cluster["encryptionConfig"]["resources"] == ["secrets"]
    assert cluster["bootstrapSelfManagedAddons"] is False


def test_api_access_replaces_the_vpcs_ranges():
    access = {"cidr_blocks": ["192.168.0.0/24"], "prefix_list_ids": ["pl-1"]}
    assert set(rules(planned(api_access=access, **BARE), "cluster")) == {
        "tcp-443-from-192.168.0.0/24",
        "tcp-443-from-pl-1",
        "tcp-443-from-nodes",
    }


def test_the_recommended_rules_join_nodes_pods_and_the_primary_group():
    plan = shipped("dev")
    wanted = {"all-from-nodes", "all-from-primary", "tcp-10250-from-cluster", "all-to-0.0.0.0/0"}
    assert wanted | {"tcp-9443-from-cluster"} <= set(rules(plan, "nodes"))
    assert set(rules(plan, "primary")) == {"all-from-nodes"}


def test_a_users_rule_that_we_have_too_is_made_once():
    mine = {"protocol": -1, "from_port": 0, "to_port": 0, "self": True, "description": "Mine"}
    plan = planned(eks_security_group_additional_rules={"mesh": mine}, **BARE)
    assert set(rules(plan, "nodes")) == set(rules(planned(**BARE), "nodes"))
    assert rules(plan, "nodes")["all-from-nodes"].inputs["description"] == "Mine"


def test_nodes_use_imdsv2_an_encrypted_disk_and_ssm():
    plan = shipped("dev")
    template = plan.one("LaunchTemplate").inputs
    disk = template["blockDeviceMappings"][0]["ebs"]
    assert template["metadataOptions"]["httpTokens"] == "required"
    assert template["metadataOptions"]["httpPutResponseHopLimit"] == 1
    assert (disk["volumeType"], disk["encrypted"], disk["volumeSize"]) == ("gp3", "true", 300)
    assert plan.all("RolePolicyAttachment", "nodes-main/AmazonSSMManagedInstanceCore")
    assert not plan.all("RolePolicyAttachment", "nodes-main/AmazonEKS_CNI_Policy")


def test_labels_taints_and_scripts_reach_the_main_group():
    plan = planned(
        node_labels={"team": 7},
        node_taints={"dedicated": "system:no_schedule", "slow": "PreferNoSchedule"},
        node_pre_bootstrap_script="echo ready",
        **BARE,
    )
    group = plan.one("NodeGroup").inputs
    assert group["labels"] == {"team": "7"}
    assert group["taints"] == [
        {"key": "dedicated", "value": "system", "effect": "NO_SCHEDULE"},
        {"key": "slow", "effect": "PREFER_NO_SCHEDULE"},
    ]
    kind, script = mime_parts(user_data(plan))[0]
    assert (kind, script.split()) == ("text/x-shellscript", ["#!/bin/bash", "echo", "ready"])


def test_addon_values_merge_over_ours_as_the_cni_wants_them():
    values = {"env": {"WARM_IP_TARGET": 3}, "enableNetworkPolicy": True}
    for form in (values, json.dumps(values), yaml.safe_dump(values)):
        merged = addon_values(
            planned(addons={"vpc-cni": {"configuration_values": form}}, **BARE), "vpc-cni"
        )
        assert merged["env"]["WARM_IP_TARGET"] == "3"
        assert merged["enableNetworkPolicy"] == "true"
        assert "ADDITIONAL_ENI_TAGS" in merged["env"]


def test_karpenters_nodes_share_the_main_groups_network():
    plan = shipped("dev")
    spec = plan.one("EC2NodeClass", "default").inputs["spec"]
    subnets = [term["id"] for term in spec["subnetSelectorTerms"]]
    groups = [term["id"] for term in spec["securityGroupSelectorTerms"]]
    assert subnets == plan.one("NodeGroup").inputs["subnetIds"]
    assert groups == plan.one("LaunchTemplate").inputs["vpcSecurityGroupIds"]
    assert spec["instanceProfile"] == plan.one("InstanceProfile").inputs["name"]
    assert len(plan.all("EventRule", "karpenter")) == 5


def test_argo_cd_only_refers_to_the_okta_secret():
    plan = shipped("dev")
    oidc = yaml.safe_load(chart_values(plan, "argo-cd")["configs"]["cm"]["oidc.config"])
    assert oidc["clientSecret"] == "$argocd-okta:clientSecret"
    assert "groups" in oidc["requestedScopes"]
    assert plan.one("Secret").inputs["metadata"]["labels"] == {
        "app.kubernetes.io/part-of": "argocd"
    }
    assert plan.outputs["argocd_sso_callback_url"] == f"{plan.outputs['argocd_url']}/auth/callback"


def test_a_secret_client_id_and_secret_chart_values_stay_secret():
    hidden = {"secure": "v1:abc"}
    plan = planned(**SSO | {"okta_client_id": hidden, "argocd_values": {"a": {"b": hidden}}})
    assert "stand-in" not in json.dumps(plan.as_json())
    assert plan.one("Release", "argo-cd").inputs["values"]["a"] == {"b": "[secret]"}


def test_a_groups_name_stays_one_field_of_the_policy():
    name = 'Ops, "Level 2", role:admin'
    plan = planned(**SSO | {"argocd_group_roles": {name: "readonly"}})
    lines = chart_values(plan, "argo-cd")["configs"]["rbac"]["policy.csv"].splitlines()
    assert list(csv.reader(lines, skipinitialspace=True)) == [["g", name, "role:readonly"]]


def test_the_oidc_provider_output_has_no_scheme():
    outputs = shipped("dev").outputs
    assert outputs["cluster_oidc_issuer_url"] == f"https://{outputs['oidc_provider']}"
    assert outputs["oidc_provider_arn"].endswith(f"oidc-provider/{outputs['oidc_provider']}")


def test_two_clusters_fit_in_one_program():
    def program():
        for name in ("a", "b"):
            EnergonCluster(name, config(cluster_custom_name=name))

    plan = plan_program(program)
    names = [role.inputs["name"] for role in plan.all("Role")]
    assert len(plan.all("Cluster")) == 2
    assert len(names) == len(set(names))


def test_no_manifest_holds_a_null():
    inside = [each for each in shipped("dev").resources if each.type.startswith("kubernetes:")]
    assert "null" not in json.dumps([each.inputs for each in inside])


@pytest.mark.parametrize(("keys", "cluster"), [({}, "demo-dev"), ({"iam_role_name": "own"}, "*")])
def test_eks_assumes_the_clusters_role_only_for_this_account_and_cluster(keys, cluster):
    role = planned(**BARE, **keys).one("Role", "main-cluster")
    assert statements(role, "assumeRolePolicy")["Assume"]["Condition"] == {
        "StringEquals": {"aws:SourceAccount": "123456789012"},
        "ArnLike": {"aws:SourceArn": f"arn:aws:eks:us-east-1:123456789012:cluster/{cluster}"},
    }


def test_a_users_rule_that_ekss_own_group_has_is_not_made_again():
    everything = {"protocol": "all", "from_port": 0, "to_port": 0}
    out = everything | {"type": "egress"}
    mine = {
        "mesh": everything | {"self": True},
        "efa": out | {"self": True},
        "out": out | {"cidr_blocks": ["0.0.0.0/0", "10.0.0.0/8"]},
    }
    keys = BARE | {"create_node_security_group": False, "eks_security_group_additional_rules": mine}
    plan = planned(**keys)
    made = [each.name for each in plan.resources if "/primary/all-" in each.name]
    assert made == ["main-security/primary/all-to-10.0.0.0/8"]

    # Somebody who removed EKS's rule by hand has one of the stack's in its place.
    ours = plan.one("SecurityGroupEgressRule", "all-to-10.0.0.0/8")
    theirs = replace(ours, urn=ours.urn.replace("10.0.0.0/8", "0.0.0.0/0"))
    later = planned(deployed=replace(plan, resources=[*plan.resources, theirs]), **keys)
    assert theirs.urn in later.by_urn
