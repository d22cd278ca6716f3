"""Access entries, and the policies that are associated with them."""

from energon.adopt.findings import Findings, Home, free_key, given
from energon.adopt.readers.roles import Roles
from energon.adopt.survey import Json, Survey
from energon.components.part import label_of
from energon.config.foundation.access import ADMIN_POLICY
from energon.resource_types import ACCESS_ENTRY, ACCESS_POLICY

_HOME = Home("Access", "access")
# Energon admits the roles of these parts itself. EKS does so for managed groups and Fargate.
_ADMITTED = ("SelfManagedNodeGroup", "Karpenter")


def read(live: Survey, found: Findings, roles: Roles) -> None:
    found.keys["authentication_mode"] = mode = live.authentication_mode
    if mode != "API":
        found.leave("the ConfigMap aws-auth", "Energon never changes it, so its mappings stay")
    if live.role_arn:
        found.keys["kubeconfig_role_arn"] = live.role_arn
    of_eks = {group["nodeRole"] for group in live.members("nodegroup")}
    of_eks |= {profile["podExecutionRoleArn"] for profile in live.members("fargateProfile")}
    of_eks.add(live.view.get("computeConfig", {}).get("nodeRoleArn"))
    # An entry that Karpenter's or a self-managed group's nodes need must outlive a managed group.
    groups = found.keys.get("self_managed_node_groups", {}).values()
    of_eks -= {found.keys.get("karpenter_node_iam_role_arn")}
    of_eks -= {group.get("iam_role_arn") for group in groups}

    for entry in live.members("accessEntry"):
        arn, use = entry["principalArn"], roles.placed.get(entry["principalArn"])
        if arn in of_eks or "/aws-service-role/" in arn:
            found.leave(f"the access entry of {arn}", "EKS manages it")
        elif use and use.home and use.home.kind in _ADMITTED:
            found.take(use.home, ACCESS_ENTRY, f"{use.home.key}/nodes", f"{live.name}:{arn}")
        else:
            _take(live, found, entry)


def _take(live: Survey, found: Findings, entry: Json) -> None:
    arn = entry["principalArn"]
    name, policies = f"access/{label_of(arn)}", {}
    found.take(_HOME, ACCESS_ENTRY, name, f"{live.name}:{arn}")
    operation, path = "list_associated_access_policies", "associatedAccessPolicies"
    for each in live.aws.listed("eks", operation, path, clusterName=live.name, principalArn=arn):
        policy = each["policyArn"].rpartition("/")[2]
        found.take(
            _HOME, ACCESS_POLICY, f"{name}/{policy}", f"{live.name}#{arn}#{each['policyArn']}"
        )
        policies[policy] = {
            "policy_arn": each["policyArn"],
            "access_scope": given(each["accessScope"]),
        }
    is_person = entry["type"] == "STANDARD"
    # Unless it was given one, EKS names the user after the ARN.
    user = entry.get("username", "")
    settings = given(
        {
            "type": None if is_person else entry["type"],
            "kubernetes_groups": entry.get("kubernetesGroups") if is_person else None,
            "user_name": user if is_person and not user.startswith("arn:") else None,
        }
    )
    scopes = {policy: each["access_scope"]["type"] for policy, each in policies.items()}
    if not settings and scopes == {ADMIN_POLICY: "cluster"}:
        found.keys.setdefault("cluster_admins", []).append(arn)
        return
    entries = found.keys.setdefault("eks_access_entries", {})
    key = free_key(arn.rpartition("/")[2], entries)
    entries[key] = {"principal_arn": arn, **settings, **given({"policy_associations": policies})}
