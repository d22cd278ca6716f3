"""A claim says that one of Energon's keys set a value of a chart or an add-on."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pulumi import Output

from energon.config.compute.scheduling import Taint
from energon.config.framework.documents import is_hidden, value_at
from energon.config.framework.messages import printable
from energon.config.framework.problems import Problem, Problems, advise, refuse, warn
from energon.config.platform.controllers import Controller
from energon.config.resolved import ResolvedConfig

ALB = "server.ingress.annotations alb.ingress.kubernetes.io/"
"""Starts the path of each annotation that configures Argo CD's load balancer."""
ROLE_ANNOTATION = "annotations eks.amazonaws.com/role-arn"
_ROLE = f"serviceAccount.{ROLE_ANNOTATION}"

Verdict = Callable[[str, str], Problem]


@dataclass(frozen=True)
class Found:
    """What the lookups add. Before they have run, it is empty."""

    is_new: bool = False
    queue: str = ""
    """The name of Karpenter's interruption queue."""
    pod_subnets_key: str = ""
    """The key that chose the pods' own subnets, if they have any."""
    closed_subnets_key: str = ""
    """The key that chose the nodes' subnets, if those have no route to the internet."""
    is_govcloud: bool = False


@dataclass(frozen=True)
class Claim:
    path: str
    """Dotted. A last key that holds dots of its own follows a space."""
    key: str
    """The config key that sets the value."""
    effect: str
    """Follows "so", and ends with a sentence that gives the fix."""
    keeps: Callable[[Any], Any] = lambda value: False
    """Whether the key still takes effect with this value of the user's."""
    verdict: Verdict = warn
    is_fatal: Callable[[Any], Any] = lambda value: False
    shadows: bool = False
    """Only a value that is not empty clashes, as where it wins over one at another path."""

    def clashes(self, values: Mapping[str, Any]) -> Problems:
        steps, value, depth = steps_of(self.path), values, 0
        while depth < len(steps) and isinstance(value, Mapping):
            if steps[depth] not in value:
                return
            value, depth = value[steps[depth]], depth + 1
        path, is_whole = ".".join(map(printable, steps[:depth])), depth == len(steps)
        # A null or a scalar over a mapping removes every value below it.
        left = value if is_whole else None
        if (self.shadows and not left) or (left is not None and self.keeps(left)):
            return
        if is_hidden(value) or (isinstance(value, str) and "{{" in value):
            doubt = "Energon cannot compare them, as yours holds a secret, an Output or a template."
            yield advise(path, f"may override a value that {self.key} sets. {doubt}")
            return
        verb = "clashes with" if self.shadows else "removes" if left is None else "overrides"
        verdict = refuse if self.is_fatal(left) else self.verdict
        yield verdict(path, f"{verb} a value that {self.key} sets, so {self.effect}")


Claims = Iterator[Claim]


def steps_of(path: str) -> tuple[str, ...]:
    dotted, _, last = path.partition(" ")
    return (*dotted.split("."), *filter(None, [last]))


def text(value: Any) -> str:
    return "(an Output)" if isinstance(value, Output) else str(value)


def equal_to(ours: Any) -> Callable[[Any], bool]:
    """`true` and `"true"` are the same to a template."""
    return lambda value: text(value).lower() == str(ours).lower()


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def at_least(least: int) -> Callable[[Any], bool]:
    def is_enough(value: Any) -> bool:
        whole = re.fullmatch(r"(\d{1,9})(\.0)?", text(value))
        return bool(whole and int(whole[1]) >= least)

    return is_enough


def variable(name: str, keeps: Callable[[Any], Any]) -> Callable[[Any], bool]:
    """Whether a list or a map of variables leaves one out, or gives it a value that keeps."""

    def is_kept(env: Any) -> bool:
        if isinstance(env, dict):
            return name not in env or bool(keeps(env[name]))
        return all(
            keeps(each.get("value"))
            for each in items(env)
            if isinstance(each, dict) and each.get("name") == name and "valueFrom" not in each
        )

    return is_kept


def tolerates(tolerations: Any, taints: Iterable[Taint]) -> bool:
    def matches(toleration: Any, taint: Taint) -> bool:
        if not isinstance(toleration, dict):
            return False
        if toleration.get("effect") not in (None, "", taint.effect):
            return False
        if toleration.get("operator") == "Exists":
            return toleration.get("key") in (None, "", taint.key)
        return (toleration.get("key"), toleration.get("value") or "") == (taint.key, taint.value)

    hard = (taint for taint in taints if taint.effect != "PreferNoSchedule")
    return all(any(matches(each, taint) for each in items(tolerations)) for taint in hard)


def tolerations(
    config: ResolvedConfig, path: str, namespace: str, has_pools: bool, shadows: bool = False
) -> Claims:
    """`has_pools` says whether Karpenter's pools can exist by the time that the pods must run."""
    if not config.system_tolerations:
        return
    tainted = [group for group in config.system_groups if group.taints]
    key = tainted[0].key("taints") if tainted else "compute_config.node_pools"
    # Auto Mode's system pool has this taint.
    auto = [Taint.model_construct(key="CriticalAddonsOnly", effect="NoSchedule")]
    ours = [taint for group in tainted for taint in group.taints] or auto
    places = [group.taints for group in config.node_groups if not group.is_windows]
    places += [auto if name == "system" else [] for name in config.auto_mode_pools]
    if has_pools:
        places += [list(pool.settings.taints.values()) for pool in config.pools]
    has_others = config.may_run_on_fargate(namespace) or config.remote_network_config

    def is_fatal(value: Any) -> bool:
        # Without a list of the user's, the pods may get default tolerations.
        given = value if value is not None else [each.toleration for each in auto]
        return not has_others and not any(tolerates(given, taints) for taints in places)

    names = ", ".join(dict.fromkeys(taint.key for taint in ours))
    yield Claim(
        path,
        key,
        f"the pods cannot run on the nodes with those taints. Add tolerations for {names}.",
        lambda value: tolerates(value, ours),
        is_fatal=is_fatal,
        shadows=shadows,
    )


def on_linux(config: ResolvedConfig, path: str, shadows: bool = False) -> Claims:
    for group in [group for group in config.node_groups if group.is_windows][:1]:
        yield Claim(
            path,
            group.key("ami_type"),
            "the pods may land on Windows nodes. Add kubernetes.io/os: linux to the selector.",
            # A selector that is merged with Energon's keeps the entry unless it replaces it.
            lambda value: (
                isinstance(value, dict)
                and value.get("kubernetes.io/os", None if shadows else "linux") == "linux"
            ),
            advise if shadows else warn,
            shadows=shadows,
        )


def mirrored(config: ResolvedConfig, path: str, shadows: bool = False) -> Claims:
    if registry := config.image_registry:
        yield Claim(
            path,
            "image_registry",
            f"the image is not pulled from {registry}. Copy it there, and name the copy.",
            lambda value: text(value).startswith(f"{registry.partition('/')[0]}/"),
            shadows=shadows,
        )


def service_account(config: ResolvedConfig, row: Controller) -> Claims:
    key, namespace, ours = row.switch or "", row.namespace, row.service_account
    values, title = row.users_values(config), row.title
    own_role = value_at(values, *steps_of(_ROLE))
    with_roles = [each.account for each in config.workload_roles.values()]
    is_own = value_at(values, "serviceAccount", "create") is False

    def has_no_role(name: Any) -> bool:
        return bool(name) and not (own_role or is_own or (namespace, name) in with_roles)

    effect = f"{title} does not get its role, which is for the service account {ours}. Remove it."
    # With no name, the chart names the service account after the release, as Energon does.
    is_renamed = is_own or any(map(values.get, ("fullnameOverride", "nameOverride")))
    path = "serviceAccount.name"
    yield Claim(path, key, effect, equal_to(ours), is_fatal=has_no_role, shadows=not is_renamed)
    uses_irsa = config.needs_irsa(namespace, ours)
    if is_own:
        effect = f"{title} does not start until you create the service account {ours}. Remove it."
        yield Claim("serviceAccount.create", key, effect)
    if uses_irsa:
        effect = f"{title} does not get the role that Energon makes for it. Remove it."
        yield Claim(_ROLE, key, effect, is_fatal=lambda arn: not arn and not is_own)
    else:
        effect = f"{title} has two roles, and uses only one of them. Remove it."
        yield Claim(_ROLE, "enable_eks_pod_identities", effect, shadows=True)
