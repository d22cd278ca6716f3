"""Chooses and checks the version of each add-on, and then checks its settings."""

from collections.abc import Mapping

import pulumi_aws as aws

from energon.config.cluster import ClusterConfig
from energon.config.compute.hybrid import HybridConfig
from energon.config.foundation.versions import is_older, numbers, numbers_in
from energon.config.framework.problems import ConfigError, Problem, Problems, advise, refuse, settle
from energon.config.framework.spelling import meant_by
from energon.config.platform import addon_kinds as kinds
from energon.config.platform.addons import Addon
from energon.direct import Unreachable
from energon.lookups.framework.engine import is_offline
from energon.lookups.framework.session import Session, together, unless_sampled
from energon.lookups.platform.addon_catalog import AddonCatalog
from energon.lookups.platform.addon_needs import check_identities
from energon.lookups.platform.addon_settings import check_egress, check_fips_setting, check_settings
from energon.lookups.platform.credentials import DeployedAddon, deployed_credentials


async def find_addon_versions(session: Session, config: ClusterConfig) -> dict[str, str]:
    deployed = deployed_credentials(session.state, config)
    addons = deployed.addons_to_install(config)
    eks = AddonCatalog(session)
    versions = await together(
        _checked_version(eks, config, name, addon, deployed.addon(name))
        for name, addon in addons.items()
    )
    chosen = {name: version for name, version in zip(addons, versions, strict=True) if version}
    session.report(_hybrid_problems(config, chosen))
    cni = kinds.VPC_CNI
    session.report(_cni_leap_problems(deployed.addon(cni).version, chosen.get(cni)))
    return chosen


def _cni_leap_problems(running: str | None, wanted: str | None) -> Problems:
    if not (running and wanted):
        return
    major, minor = numbers_in(running)[:2]
    if numbers_in(wanted)[:2] > [major, minor + 1]:
        yield advise(
            f"addons.{kinds.VPC_CNI}.addon_version",
            f"The add-on would go from {running} to {wanted}, but AWS advises one minor version at "
            f"a time. Pin a v{major}.{minor + 1} version first, and raise it by one in each "
            "update. `aws eks describe-addon-versions --addon-name vpc-cni` lists the versions.",
        )


def _hybrid_problems(config: HybridConfig, versions: Mapping[str, str]) -> Problems:
    version, least = versions.get(kinds.OBSERVABILITY), kinds.OBSERVABILITY_TAKES_ENV_SINCE
    if config.remote_network_config and version and tuple(numbers_in(version)) < least:
        yield advise(
            f"addons.{kinds.OBSERVABILITY}.addon_version",
            f"{version} cannot be set up for hybrid nodes, so the CloudWatch agent gets no "
            f"credentials there. Use v{least[0]}.{least[1]} or later.",
        )


async def _checked_version(
    eks: AddonCatalog, config: ClusterConfig, name: str, addon: Addon, deployed: DeployedAddon
) -> str | None:
    session, version = eks.session, addon.addon_version
    if not version:
        version = await _chosen_version(session, config.eks_version, name, addon.most_recent)
    elif session.checks("addon_versions"):
        problem = await _pin_problem(eks, config.eks_version, name, version)
        if problem and problem.fatal:
            if version != deployed.version and version != await eks.running(
                config.cluster_custom_name, name
            ):
                raise ConfigError([problem])
            problem = advise(problem.key, f"The add-on already runs {version}. {problem.message}")
        session.report(problem or ())
    checks = []
    if addon.configuration_values and session.checks("addon_settings"):
        checks.append(check_settings(eks, config.eks_version, name, addon, version))
    if config.fips and session.checks("addon_settings"):
        checks.append(check_fips_setting(eks, name, version))
    if version and config.egress_keys and session.checks("addon_settings"):
        checks.append(check_egress(eks, config, name, version))
    # EKS has already accepted the associations that are deployed.
    accounts = {each.service_account for each in addon.pod_identity_association}
    if accounts - set(deployed.associations) and session.checks("addon_settings"):
        checks.append(check_identities(eks, name, addon, version))
    await together(checks)
    return version


async def _offered(session: Session, kubernetes: str, name: str, is_newest: bool) -> str | None:
    found = await session.find(
        f"addons.{name}",
        aws.eks.get_addon_version_output,
        addon_name=name,
        kubernetes_version=kubernetes,
        most_recent=is_newest,
    )
    return found.version if found else None


async def _chosen_version(
    session: Session, kubernetes: str, name: str, most_recent: bool
) -> str | None:
    """None only offline, for an add-on that the sample account lacks."""
    selector = (name, kubernetes, most_recent)
    earlier = await session.choices.recall("addon", *selector)
    if not (version := await _offered(session, kubernetes, name, most_recent)):
        session.report(settle([_unknown_name(name, kubernetes)]))
        return None
    if earlier and most_recent and earlier != version:
        message = f"{version} is newer than {earlier}, which this cluster keeps."
        session.advise(f"addons.{name}.addon_version", f"{message} To upgrade, set this key to it.")
    session.choices.keep(earlier or version, "addon", *selector)
    return earlier or version


def _unknown_name(name: str, kubernetes: str) -> Problem:
    meant = meant_by(name, kinds.ADDON_KINDS.keys() - {name})
    message = (
        f"No add-on of this name was found for eks_version {kubernetes} in this region."
        f"{f' Did you mean {meant}?' if meant else ''} "
        "Run `aws eks describe-addon-versions` to list the add-ons."
    )
    return unless_sampled(refuse(f"addons.{name}", message))


async def _pin_problem(
    eks: AddonCatalog, kubernetes: str, name: str, pinned: str
) -> Problem | None:
    try:
        offered = await eks.versions(name, kubernetes)
    except Unreachable:
        return await _guessed_pin_problem(eks.session, kubernetes, name, pinned)
    if not offered:
        return _unknown_name(name, kubernetes)
    if pinned in offered:
        return None
    newest = max(offered, key=numbers_in)
    default = next((version for version, is_default in offered.items() if is_default), None)
    builds = [each for each in offered if numbers_in(each)[:3] == numbers_in(pinned)[:3]]
    choices = _choices(default, newest, max(builds, key=numbers_in, default=None))
    message = f"{pinned} is not offered for eks_version {kubernetes}. {choices}"
    return refuse(f"addons.{name}.addon_version", message)


async def _guessed_pin_problem(
    session: Session, kubernetes: str, name: str, pinned: str
) -> Problem | None:
    """The provider reports only EKS's default and newest versions, not the versions between."""
    default, newest = await together(_offered(session, kubernetes, name, n) for n in (False, True))
    if not (default and newest):
        return _unknown_name(name, kubernetes)
    key, cluster = f"addons.{name}.addon_version", f"eks_version {kubernetes}"
    # The sample's version numbers are stand-ins, which nobody should pin.
    listing = f"`aws eks describe-addon-versions --addon-name {name}` lists the versions."
    choices = listing if is_offline() else _choices(default, newest)
    skew = numbers(kubernetes)[1] - numbers_in(pinned)[1] if name == kinds.KUBE_PROXY else 0
    if "-eksbuild." not in pinned or not 0 <= skew <= 3:
        return refuse(key, f"{pinned} is not offered for {cluster}. {choices}")
    if is_older(newest, pinned):
        message = f"{pinned} is newer than every version that was found for {cluster}."
        return unless_sampled(refuse(key, f"{message} {choices}"))
    if is_older(pinned, default):
        return unless_sampled(advise(key, f"{pinned} may be too old for {cluster}. {choices}"))
    return None


def _choices(default: str | None, newest: str, build: str | None = None) -> str:
    labels = {newest: "EKS's newest", build: "a build of that release", default: "EKS's default"}
    versions = " or ".join(f"{each} ({label})" for each, label in labels.items() if each)
    return f"Use {versions}, or remove the key."
