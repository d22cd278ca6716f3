"""What an add-on needs besides its settings: service accounts, other add-ons and nodes."""

from collections.abc import Mapping
from contextlib import suppress

from energon.config.cluster import ClusterConfig
from energon.config.foundation.versions import is_older
from energon.config.framework.problems import Problems, advise, listed, refuse
from energon.config.platform import addon_kinds as kinds
from energon.config.platform.addons import Addon, cert_manager_keys
from energon.direct import Unreachable
from energon.lookups.platform.addon_catalog import AddonCatalog


async def check_identities(eks: AddonCatalog, name: str, addon: Addon, version: str | None) -> None:
    accounts, kind = None, kinds.ADDON_KINDS.get(name)
    with suppress(Unreachable):
        accounts = await eks.service_accounts(name, version) if version else None
    if accounts is None and kind and kind.service_account:
        accounts = [kind.service_account, *kind.other_accounts]
    for position, each in enumerate(addon.pod_identity_association):
        key = f"addons.{name}.pod_identity_association.{position}.service_account"
        if accounts is None:
            message = "was not checked, because Energon does not know the add-on's accounts."
            eks.session.advise(key, f"{message} If EKS refuses it, use pod_identities instead.")
        elif not accounts:
            eks.session.refuse(key, f"{name} {version} takes no Pod Identity. Use pod_identities.")
        elif each.service_account not in accounts:
            message = f"EKS gives {name} no Pod Identity for {each.service_account}."
            eks.session.refuse(key, f"{message} Use {listed(accounts)}.")


def need_problems(config: ClusterConfig, versions: Mapping[str, str], is_new: bool) -> Problems:
    addons = config.installed_addons
    for name, addon in addons.items():
        for key in () if kinds.CERT_MANAGER in addons else cert_manager_keys(name, addon):
            # A live cluster may have cert-manager from a chart.
            fix = "Add cert-manager to addons" + ("." if is_new else ", unless the cluster has it.")
            message = f"needs cert-manager, which must be installed first. {fix}"
            yield (refuse if is_new else advise)(key, message)
        kind = kinds.ADDON_KINDS.get(name)
        if kind and kind.pods.on_each_node and not (config.runs_daemons or config.has_kubelets):
            message = "needs a DaemonSet, which Fargate cannot run. Remove it, or add nodes."
            yield advise(f"addons.{name}", message)
    least = kinds.EFS_RUNS_ON_FARGATE_SINCE
    if is_older(versions.get(kinds.EFS_CSI, least), least) and config.addon_is_on_fargate(
        kinds.EFS_CSI
    ):
        yield refuse(
            f"addons.{kinds.EFS_CSI}.addon_version",
            f"The controller of {versions[kinds.EFS_CSI]} is always privileged, so it cannot run "
            f"on Fargate, where fargate_profiles puts it. Use {least} or later.",
        )
