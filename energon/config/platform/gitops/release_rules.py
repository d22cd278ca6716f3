"""Checks `helm_releases` against the rest of the cluster."""

from collections.abc import Iterable

from energon.config.framework.documents import WHOLE_STAND_IN, is_hidden
from energon.config.framework.problems import Problems, advise, listed, refuse, warn
from energon.config.framework.spelling import meant_by
from energon.config.framework.walk import texts_in
from energon.config.platform import addon_kinds as kinds
from energon.config.platform.claims import ROLE_ANNOTATION, Claim, Claims, equal_to
from energon.config.platform.controllers import ARGO_CD, CONTROLLERS, Controller
from energon.config.platform.gitops.releases import role_of
from energon.config.platform.gitops.value_paths import FOR_CERTIFICATES
from energon.config.resolved import ResolvedConfig


def release_problems(config: ResolvedConfig) -> Problems:
    yield from clashes_with(config, config.controllers)
    for name, row in config.release_rows.items():
        for check in (_place_problems, _value_problems, _unused_paths, _keys_out_of_reach):
            yield from (each.under(f"helm_releases.{name}") for each in check(config, row))


def clashes_with(config: ResolvedConfig, controllers: Iterable[Controller]) -> Problems:
    for ours in controllers:
        for name, row in config.release_rows.items():
            if row.chart in ours.charts:
                way = f"Give it values in {ours.values_key}" if ours.values_key else "Remove it"
                if ours.values_key:
                    way += f", or set {ours.switch} to false to install it yourself"
                message = f"is the chart of {ours.title}, which Energon already installs. {way}."
                yield refuse(f"helm_releases.{name}.chart", message)
            elif row.namespace == ours.namespace and name in ours.charts:
                message = f"is the name of Energon's own release of {ours.title}. Rename it."
                yield refuse(f"helm_releases.{name}", message)


def _place_problems(config: ResolvedConfig, row: Controller) -> Problems:
    namespace = row.namespace
    if namespace == ARGO_CD.namespace:
        yield refuse(
            "namespace",
            f"is {namespace}, which Energon creates and deletes with Argo CD. Use another "
            "namespace, or deploy the chart through argocd_applications.",
        )
    if row.chart in config.installed_addons:
        # A second external-dns can serve another zone.
        yield (advise if row.chart == kinds.EXTERNAL_DNS else warn)(
            "chart",
            "is also installed as an EKS add-on, and the two may claim the same objects. Remove "
            f"the release, or set addons.{row.chart}.enabled to false.",
        )
    if not config.can_run_pods_in(namespace):
        yield warn(
            "namespace",
            f"is {namespace}, which no Fargate profile selects, and the cluster has no nodes. Its "
            "pods would stay pending. Add a selector for it to fargate_profiles.",
        )


def _value_problems(config: ResolvedConfig, row: Controller) -> Problems:
    """Energon does not know the chart, so it can tell only that the values never mention a need."""
    values = config.helm_releases[row.name].values
    if WHOLE_STAND_IN in values:
        return
    if config.ca_certificates:
        yield from config.helm_releases[row.name].value_paths.lost_defaults(values)
    registry, texts = config.image_registry, [text for _, text in texts_in(values)]
    if registry and not (is_hidden(values) or any(registry.split("/")[0] in t for t in texts)):
        yield advise(
            "values",
            f"does not name {registry}, and Energon cannot apply image_registry to a chart that it "
            "does not know. Copy the chart's images there, and name the copies in values.",
        )
    places = [group.repels_pods for group in config.node_groups if not group.is_windows]
    places += [pool == "system" for pool in config.auto_mode_pools]
    places += [bool(pool.settings.taints) for pool in config.pools]
    is_repelled = places and all(places) and not config.may_run_on_fargate(row.namespace)
    if is_repelled and "tolerations" not in str(values):
        yield advise(
            "values",
            "has no tolerations, but every node is tainted, so the chart's pods may stay pending "
            "until the install times out. Add tolerations.",
        )


def _keys_for_callers(config: ResolvedConfig) -> list[str]:
    return config.egress_keys + ["fips"] * config.fips


def _unused_paths(config: ResolvedConfig, row: Controller) -> Problems:
    for key in config.helm_releases[row.name].value_paths.given():
        if key in FOR_CERTIFICATES and not config.ca_certificates:
            yield warn(f"value_paths.{key}", "has no effect, because ca_certificates is not set.")
        elif not _keys_for_callers(config):
            message = "has no effect, because none of proxy, ca_certificates and fips is set."
            yield warn(f"value_paths.{key}", message)


def _keys_out_of_reach(config: ResolvedConfig, row: Controller) -> Problems:
    """Names each of `proxy`, `ca_certificates` and `fips` that the release has no path for."""
    release = config.helm_releases[row.name]
    has_variables, trusts = bool(row.callers), any(each.takes_certificates for each in row.callers)
    keys = _keys_for_callers(config)
    lacking = [key for key in keys if not (trusts if key == "ca_certificates" else has_variables)]
    if not lacking or release.calls_out is False:
        return
    paths = ["env (or env_map)"] * (not has_variables)
    paths += FOR_CERTIFICATES if "ca_certificates" in lacking else ()
    message = (
        f"does not get {' or '.join(lacking)}, because Energon does not know where the chart takes "
        f"such settings. In value_paths, set {listed(paths)}."
    )
    if release.calls_out:
        yield advise("", f"{message} If the chart has no such values, use its own settings.")
    else:
        yield warn(
            "",
            f"{message} If its pods call nothing outside the cluster, set helm_releases."
            f"{row.name}.calls_out to false. If your own values cover this, set that key to true.",
        )


def release_claims(config: ResolvedConfig, name: str) -> Claims:
    if not (role := config.workload_roles.get(role_of(name))):
        return
    key, path = f"helm_releases.{name}.role", config.helm_releases[name].value_paths.service_account
    effect = "the pods do not get that role. Name the service account in role.service_account."
    yield Claim(f"{path}.name", key, effect, equal_to(role.service_account))
    if config.needs_irsa(*role.account):
        effect = "the pods do not get that role. Remove it."
        yield Claim(f"{path}.{ROLE_ANNOTATION}", key, effect)
        effect = "you must create the service account and annotate it with the role's ARN."
        yield Claim(f"{path}.create", key, effect, bool, advise)
    else:
        effect = "the pods have two roles, and use only one of them. Remove it."
        yield Claim(f"{path}.{ROLE_ANNOTATION}", key, effect, shadows=True)


def mirror_problems(config: ResolvedConfig) -> Problems:
    charts = ["default", *(chart for each in CONTROLLERS for chart in each.charts)]
    charts += [release.chart for release in config.helm_releases.values()]
    for name in config.chart_repositories.keys() - charts:
        hint = f" Did you mean {meant}?" if (meant := meant_by(name, charts)) else ""
        message = f"is not `default`, one of Energon's charts or a chart in helm_releases.{hint}"
        yield refuse(f"chart_repositories.{name}", message)
