"""The version that each add-on gets."""

import pulumi_aws as aws

from energon.config.addons import Addon
from energon.config.layout import Layout
from energon.lookups.session import Session, refusal, together


async def find_addon_versions(session: Session, config: Layout) -> dict[str, str]:
    addons = config.installed_addons
    versions = await together(
        _version(session, name, addon, config.eks_version) for name, addon in addons.items()
    )
    return dict(zip(addons, versions, strict=True))


async def _version(session: Session, name: str, addon: Addon, kubernetes_version: str) -> str:
    if addon.addon_version:
        return addon.addon_version
    key = f"addons.{name}"
    found = await session.find(
        key,
        aws.eks.get_addon_version_output,
        addon_name=name,
        kubernetes_version=kubernetes_version,
        most_recent=addon.most_recent,
    )
    if found is None:
        raise refusal(
            key,
            f"EKS has no add-on of this name for eks_version {kubernetes_version} in this region. "
            "`aws eks describe-addon-versions` lists those that it has.",
        )
    return found.version
