"""The cluster as it runs now, if it does."""

from dataclasses import dataclass

import pulumi_aws as aws

from energon.config.general import GeneralConfig
from energon.config.problems import listed, refuse, warn
from energon.config.versions import OFFERED, numbers
from energon.lookups.session import Session


@dataclass(frozen=True)
class LiveCluster:
    version: str
    tags: dict[str, str]


async def find_live_cluster(session: Session, config: GeneralConfig) -> LiveCluster | None:
    key, name = "cluster_custom_name", config.cluster_custom_name
    live = None
    if name in (await session.get(key, aws.eks.get_clusters_output)).names:
        cluster = await session.get(key, aws.eks.get_cluster_output, name=name)
        live = LiveCluster(cluster.version, dict(cluster.tags or {}))
    _check_version_is_offered(session, config.eks_version, live)
    return live


def _check_version_is_offered(session: Session, version: str, live: LiveCluster | None) -> None:
    if numbers(version) >= numbers(OFFERED[0]):
        return
    if live:
        session.report(warn("eks_version", f"{version} is out of support. Upgrade it."))
    else:
        message = f"{version} is no longer offered by EKS. Use one of {listed(OFFERED)}."
        session.report(refuse("eks_version", message))
