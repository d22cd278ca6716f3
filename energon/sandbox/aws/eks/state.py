"""EKS's resources in one region. A resource is kept as the JSON that describes it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from uuid import uuid4

from energon.offline.account import Account, Insight
from energon.sandbox.aws.backends import Backends
from energon.sandbox.aws.eks.control_planes import ControlPlanes
from energon.sandbox.aws.eks.refusals import require_found, require_free, require_state
from energon.sandbox.aws.eks.work import Work

Json = dict[str, Any]
_T = TypeVar("_T")


@dataclass
class AccessEntry:
    view: Json
    policies: dict[str, Json] = field(default_factory=dict)
    made_for_compute: bool = False
    early_logins: int = 0
    """How many more logins are refused before the entry's newest policy takes effect."""


@dataclass
class Cluster:
    view: Json
    key: str = field(default_factory=lambda: uuid4().hex)
    admin_token: str | None = None
    logins: dict[str, str] = field(default_factory=dict)
    """The principal of each token that was issued to someone other than a cluster admin."""
    has_self_managed_addons: bool = True
    previous_version: str | None = None
    """The version before the last upgrade. None after a rollback."""
    upgraded_at: float = 0
    insights: list[Insight] = field(default_factory=list)
    """The insights that a test or the account file gave the cluster."""
    nodegroups: dict[str, Json] = field(default_factory=dict)
    addons: dict[str, Json] = field(default_factory=dict)
    fargate_profiles: dict[str, Json] = field(default_factory=dict)
    associations: dict[str, Json] = field(default_factory=dict)
    identity_providers: dict[str, Json] = field(default_factory=dict)
    capabilities: dict[str, Json] = field(default_factory=dict)
    access_entries: dict[str, AccessEntry] = field(default_factory=dict)
    updates: dict[str, dict[str, Json]] = field(default_factory=dict)
    """Keyed by the updated resource's ARN, then by the update's ID."""

    @property
    def name(self) -> str:
        return self.view["name"]

    @property
    def version(self) -> str:
        return self.view["version"]

    @property
    def vpc_config(self) -> Json:
        return self.view["resourcesVpcConfig"]

    @property
    def is_auto_mode(self) -> bool:
        return self.view.get("computeConfig", {}).get("enabled", False)

    @property
    def has_access_api(self) -> bool:
        return self.view["accessConfig"]["authenticationMode"] != "CONFIG_MAP"

    def resources(self) -> dict[str, Json]:
        """The cluster and each of its resources, by ARN."""
        held = {
            "arn": [self.view, *self.capabilities.values()],
            "identityProviderConfigArn": self.identity_providers.values(),
            "nodegroupArn": self.nodegroups.values(),
            "addonArn": self.addons.values(),
            "fargateProfileArn": self.fargate_profiles.values(),
            "associationArn": self.associations.values(),
            "accessEntryArn": [entry.view for entry in self.access_entries.values()],
        }
        return {view[arn_member]: view for arn_member, views in held.items() for view in views}


@dataclass
class Eks:
    account: Account
    aws: Backends
    planes: ControlPlanes
    work: Work
    clusters: dict[str, Cluster] = field(default_factory=dict)

    def cluster(self, name: str) -> Cluster:
        return find(self.clusters, name, "cluster")

    def running_cluster(self, name: str) -> Cluster:
        cluster = self.cluster(name)
        status = cluster.view["status"]
        require_state(status in ("ACTIVE", "UPDATING"), f"Cluster {name} is {status}, not ACTIVE.")
        return cluster

    def identity(self, cluster: Cluster, kind: str, name: str) -> Json:
        """The members that a new node group, add-on, Fargate profile or capability starts with."""
        return {
            f"{kind}Name": name,
            f"{kind}Arn": self.aws.arn("eks", f"{kind.lower()}/{cluster.name}/{name}/{uuid4()}"),
            "clusterName": cluster.name,
            "createdAt": time.time(),
            "status": "CREATING",
            "health": {"issues": []},
            "tags": {},
        }

    def begin_update(
        self, cluster: Cluster, arn: str, view: Json, kind: str, apply: Callable[[], object]
    ) -> Json:
        require_idle(view, arn)
        update: Json = {"id": str(uuid4()), "type": kind, "status": "InProgress"}
        update |= {"createdAt": time.time(), "params": [], "errors": []}
        cluster.updates.setdefault(arn, {})[update["id"]] = update
        view["status"] = "UPDATING"

        def finish() -> None:
            view["status"], update["status"] = "ACTIVE", "Successful"
            apply()

        self.work.begin(arn, finish)
        return {"update": update}


def find(held: dict[str, _T], name: str, kind: str) -> _T:
    require_found(name in held, f"No {kind} found for name: {name}.")
    return held[name]


def require_idle(view: Json, arn: str) -> None:
    is_idle = view["status"] not in ("CREATING", "UPDATING", "DELETING")
    require_free(is_idle, f"{arn} is {view['status']}: another operation is in progress.")


def pick(request: Json, *members: str) -> Json:
    return {member: request[member] for member in members if member in request}
