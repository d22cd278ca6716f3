"""Checks that an add-on's or a workload's pods can assume the role that the user gives them.

A role that those pods already have is not judged again, so a deployed stack always updates.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from energon.config.cluster import ClusterConfig
from energon.config.framework.documents import as_list, value_at
from energon.config.framework.problems import Problems, listed, refuse, warn
from energon.config.platform.addon_kinds import ADDON_KINDS
from energon.lookups.framework.state import State
from energon.lookups.platform.credentials import deployed_credentials
from energon.policies.document import Place, Statement
from energon.policies.evaluation import Request, refused_actions
from energon.resource_types import ADDON, POD_IDENTITY

PODS = "pods.eks.amazonaws.com"
_WEB_IDENTITY = ["sts:AssumeRoleWithWebIdentity"]


@dataclass(frozen=True)
class PodRole:
    is_deployed: bool
    namespace: str | None
    """None if Energon does not know the add-on."""
    accounts: Sequence[str]
    """The role is of use if it trusts one of these service accounts."""
    is_vital: bool
    """False if the update can finish although the pods get no credentials."""
    through_irsa: bool = False
    has_session_tags: bool = True


def pod_roles(config: ClusterConfig, state: State) -> dict[str, PodRole]:
    """How pods use the role under each key."""
    return dict([*_of_addons(config, state), *_of_workloads(config, state)])


def _of_addons(config: ClusterConfig, state: State) -> Iterator[tuple[str, PodRole]]:
    deployed = deployed_credentials(state, config)
    for name, addon in config.installed_addons.items():
        kind, live = ADDON_KINDS.get(name), deployed.addon(name)
        known = [kind.service_account, *kind.other_accounts] if kind and kind.account else []
        moved = value_at(state.outputs_of(ADDON, f"addons/{name}"), "namespaceConfig", "namespace")
        namespace = (moved or kind.namespace) if kind and known else None
        is_vital = bool(kind and kind.fails_without_role)
        for position, each in enumerate(addon.pod_identity_association):
            is_deployed = live.associations.get(each.service_account) == each.role_arn
            role = PodRole(is_deployed, namespace, [each.service_account], is_vital)
            yield f"addons.{name}.pod_identity_association.{position}.role_arn", role
        # EKS prefers an association to the IRSA role.
        if not addon.pod_identity_association:
            is_deployed = live.irsa_role_arn == addon.service_account_role_arn
            role = PodRole(is_deployed, namespace, known, is_vital, through_irsa=True)
            yield f"addons.{name}.service_account_role_arn", role


def _of_workloads(config: ClusterConfig, state: State) -> Iterator[tuple[str, PodRole]]:
    associations = state.of_type(POD_IDENTITY) * state.has_cluster(config.cluster_custom_name)
    deployed = {
        (a.outputs["namespace"], a.outputs["serviceAccount"]): a.outputs for a in associations
    }
    for name, workload in config.pod_identities.items():
        live = deployed.get(workload.account, {})
        role = PodRole(
            live.get("roleArn") == workload.role_arn,
            workload.namespace,
            [workload.service_account],
            is_vital=True,
            has_session_tags=not live.get("disableSessionTags"),
        )
        yield f"pod_identities.{name}.role_arn", role


@dataclass(frozen=True)
class TrustCheck:
    place: Place
    cluster: str
    state: State
    is_new: bool

    def problems(self, key: str, arn: str, policy: str, role: PodRole) -> Problems:
        if role.is_deployed:
            return
        # A trust policy names no resource, because it is about its own role.
        statements = [s | {"Resource": "*"} for s in as_list(json.loads(policy)["Statement"])]
        actions = ["sts:AssumeRole", *["sts:TagSession"] * role.has_session_tags]
        if role.through_irsa:
            fault = self._irsa_fault(statements, role)
        elif refused := refused_actions(statements, Request([PODS], actions)):
            message = f"{arn} does not trust {PODS} with {listed(refused)}."
            yield refuse(key, f"{message} Add that to its trust policy, for Pod Identity.")
            return
        else:
            fault = self._session_fault(statements, actions, role)
        if fault:
            yield (refuse if role.is_vital else warn)(key, f"{arn} {fault}")

    def _session_fault(
        self, statements: list[Statement], actions: list[str], role: PodRole
    ) -> str | None:
        tags = {
            "eks-cluster-arn": self.place.arn("eks", f"cluster/{self.cluster}"),
            "eks-cluster-name": self.cluster,
            "kubernetes-namespace": role.namespace,
            "kubernetes-service-account": role.accounts[0],
        }
        facts = {f"aws:RequestTag/{tag}": value for tag, value in tags.items() if value}
        if not refused_actions(statements, Request([PODS], actions, facts)):
            return None
        return (
            "does not trust these pods, so they would get no credentials. Let its trust policy's "
            f"conditions allow {listed(f'{tag} = {value}' for tag, value in facts.items())}."
        )

    def _irsa_fault(self, statements: list[Statement], role: PodRole) -> str | None:
        if self.is_new:
            # Only a policy that trusts every principal allows a provider that does not exist yet.
            if not refused_actions(statements, Request([], _WEB_IDENTITY)):
                return None
            return (
                "cannot trust this cluster's OIDC provider, which does not exist yet, so the "
                "add-on would get no credentials. Remove this key. You can set it in a later "
                "update, once the role trusts the output oidc_provider_arn."
            )
        identities = self.state.cluster_outputs.get("identities") or ()
        url = next((each["issuer"] for one in identities for each in one["oidcs"]), None)
        if url is None:
            return None  # An offline plan has no state.
        issuer = url.removeprefix("https://")
        provider = self.place.arn("iam", f"oidc-provider/{issuer}")
        # A token has no claim of another cluster's issuer.
        others = re.findall(r'"([^"]+/id/(\w+):\w+)":', json.dumps(statements))
        facts: dict[str, str | None] = {key: None for key, id_ in others if id_ not in issuer}
        if refused_actions(statements, Request([provider], _WEB_IDENTITY, facts)):
            return (
                "does not trust this cluster's OIDC provider, so the add-on would get no "
                f"credentials. Add {provider} to its trust policy, with conditions on {issuer}."
            )
        subjects = [f"system:serviceaccount:{role.namespace}:{name}" for name in role.accounts]
        requests = (
            Request([provider], _WEB_IDENTITY, facts | {f"{issuer}:sub": subject})
            for subject in subjects
        )
        if subjects and all(refused_actions(statements, request) for request in requests):
            return (
                "does not trust the add-on's service account, which would get no credentials. Let "
                f"its trust policy's conditions allow {issuer}:sub = {subjects[0]}."
            )
        return None
