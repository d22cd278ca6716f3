"""Decides for each IAM role whether the stack owns it, and in which place."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from energon.adopt.findings import Findings, Home, tags_of
from energon.adopt.survey import Json, Survey
from energon.components.part import label_of
from energon.config.framework.documents import as_list, value_at
from energon.config.framework.problems import listed
from energon.config.framework.walk import texts_in
from energon.resource_types import ROLE

ATTACHMENT = "aws:iam/rolePolicyAttachment:RolePolicyAttachment"
_SERVICES = r"(ec2|ssm|eks|eks-[a-z-]+|pods\.eks)\.amazonaws\.com(\.cn)?"
"""The services that act for a cluster, its nodes and its pods."""


@dataclass(frozen=True)
class Use:
    """One use of a role, and how the config says so."""

    settings: dict[str, Any]
    """The part of the config that has the keys below."""
    arn_key: str | None
    """The key for a role that Energon does not create. None if the config has no such key."""
    home: Home | None = None
    purpose: str = ""
    """The name of Energon's own role for this use. Empty if Energon would create none."""
    policies_key: str = ""
    usual_policies: Collection[str] = ()
    """The names of the policies that Energon attaches by itself."""
    name_key: str = ""


class Roles:
    def __init__(self, live: Survey, found: Findings) -> None:
        self._live, self._found, self._iam = live, found, live.aws.client("iam")
        self._uses: dict[str, list[Use]] = defaultdict(list)
        self.placed: dict[str, Use] = {}
        """The roles that take the place of one of Energon's, by ARN."""

    def use(self, arn: str, use: Use) -> None:
        self._uses[arn].append(use)

    def describe(self, name: str) -> Json:
        return self._iam.get_role(RoleName=name.rpartition("/")[2])["Role"]

    def settle(self) -> None:
        owned = {}
        for arn, uses in self._uses.items():
            if why := self._why_shared(arn):
                self._found.refer(f"the role {arn}", why)
            else:
                owned[arn] = self.describe(arn)
            if arn in owned and len(uses) == 1 and uses[0].purpose:
                self.placed[arn] = uses[0]
                continue
            for use in uses:
                use.settings.update({use.arn_key: arn} if use.arn_key else {})
        names = {role["RoleName"] for role in owned.values()}
        for arn, role in owned.items():
            self._take(role, self.placed.get(arn), names)

    def _why_shared(self, arn: str) -> str | None:
        live = self._live
        if arn.split(":")[4] != live.account_id or "/aws-service-role/" in arn:
            return "it belongs to another account, or to AWS"
        name = arn.rpartition("/")[2]
        operation = "list_instance_profiles_for_role"
        profiles = live.aws.listed("iam", operation, "InstanceProfiles", RoleName=name)
        names = [each[key] for each in profiles for key in ("Arn", "InstanceProfileName")]
        if user := next(filter(None, map(live.other_user_of, [arn, *names])), None):
            return f"{user} uses it too"
        if not self._found.keys["enable_karpenter"] and any(map(self._is_karpenters, profiles)):
            return "Karpenter's nodes use it too, and the stack does not take Karpenter"
        if outsiders := self._outsiders_in(self.describe(name)["AssumeRolePolicyDocument"]):
            return f"it also trusts {listed(outsiders, 3)}"
        return None

    def _is_karpenters(self, profile: Json) -> bool:
        """Karpenter names its own profiles after the cluster, and can also be given a profile."""
        on_its_nodes = (
            value_at(each, "IamInstanceProfile", "Arn")
            for each in self._live.instances
            if any(tag.startswith("karpenter.") for tag in tags_of(each.get("Tags")))
        )
        is_its_own = re.fullmatch(
            rf"{re.escape(self._live.name)}_\d+", profile["InstanceProfileName"]
        )
        return bool(is_its_own) or profile["Arn"] in on_its_nodes

    def _outsiders_in(self, trust: Json) -> list[str]:
        issuer = value_at(self._live.view, "identity", "oidc", "issuer") or ""
        ours = rf"{_SERVICES}|arn:.*:oidc-provider/{re.escape(issuer.removeprefix('https://'))}"
        allowing = (each for each in as_list(trust["Statement"]) if each["Effect"] == "Allow")
        principals = [each.get("Principal", "*") for each in allowing]
        return sorted({text for _, text in texts_in(principals) if not re.fullmatch(ours, text)})

    def _take(self, role: Json, use: Use | None, owned: Collection[str]) -> None:
        found, name, aws = self._found, role["RoleName"], self._live.aws
        path = "AttachedPolicies[].PolicyArn"
        attached = sorted(aws.listed("iam", "list_attached_role_policies", path, RoleName=name))
        if use and use.home:
            found.take(use.home, ROLE, use.purpose, name)
            use.settings.update({use.name_key: name} if use.name_key else {})
            for arn in attached:
                label = label_of(arn).removeprefix("aws:policy/")
                found.take(use.home, ATTACHMENT, f"{use.purpose}/{label}", f"{name}/{arn}")
            if more := [
                a for a in attached if a.partition(":policy/")[2] not in use.usual_policies
            ]:
                use.settings[use.policies_key] = more
        else:
            found.take_extra(
                "Role",
                name,
                name,
                name=name,
                path=role["Path"],
                description=role.get("Description"),
                assumeRolePolicy=role["AssumeRolePolicyDocument"],
                permissionsBoundary=boundary_of(role),
                maxSessionDuration=role.get("MaxSessionDuration"),
                tags=tags_of(role.get("Tags")),
            )
            for arn in attached:
                label, id_ = f"{name}/{arn.rpartition('/')[2]}", f"{name}/{arn}"
                found.take_extra("RolePolicyAttachment", label, id_, role=name, policyArn=arn)
        for inline in aws.listed("iam", "list_role_policies", "PolicyNames", RoleName=name):
            document = self._iam.get_role_policy(RoleName=name, PolicyName=inline)["PolicyDocument"]
            label, id_ = f"{name}/{inline}", f"{name}:{inline}"
            found.take_extra("RolePolicy", label, id_, name=inline, role=name, policy=document)
        for arn in (each for each in attached if ":aws:policy/" not in each):
            self._read_policy(arn, owned)

    def _read_policy(self, arn: str, owned: Collection[str]) -> None:
        path = "[PolicyRoles[].RoleName, PolicyUsers[].UserId, PolicyGroups[].GroupId][]"
        users = self._live.aws.listed("iam", "list_entities_for_policy", path, PolicyArn=arn)
        if set(users) - set(owned):
            self._found.refer(f"the policy {arn}", "it is also attached outside this cluster")
            return
        policy = self._iam.get_policy(PolicyArn=arn)["Policy"]
        version = self._iam.get_policy_version(PolicyArn=arn, VersionId=policy["DefaultVersionId"])
        self._found.take_extra(
            "Policy",
            policy["PolicyName"],
            arn,
            name=policy["PolicyName"],
            path=policy["Path"],
            description=policy.get("Description"),
            policy=version["PolicyVersion"]["Document"],
            tags=tags_of(policy.get("Tags")),
        )


def boundary_of(role: Json) -> str | None:
    return role.get("PermissionsBoundary", {}).get("PermissionsBoundaryArn")
