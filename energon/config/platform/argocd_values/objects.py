"""The parts that Argo CD's chart runs, and the objects without which they cannot start."""

from energon.config.framework.documents import is_hidden, value_at
from energon.config.framework.problems import advise, refuse
from energon.config.platform.claims import Claim, Claims, Found, steps_of
from energon.config.resolved import ResolvedConfig

# The switch of each object that Argo CD cannot start without, with its title and its name.
_NEEDED = {
    f"configs.{switch}": (f"the {kind} {name}", name)
    for switch, kind, name in (
        ("cm.create", "ConfigMap", "argocd-cm"),
        ("ssh.create", "ConfigMap", "argocd-ssh-known-hosts-cm"),
        ("tls.create", "ConfigMap", "argocd-tls-certs-cm"),
        ("secret.createSecret", "Secret", "argocd-secret"),
    )
}


def needed_objects(config: ResolvedConfig, found: Found) -> Claims:
    """The objects that Argo CD's pods need. On a live cluster, they may already exist."""
    values, needed = config.argocd_values, dict(_NEEDED)
    for part in running_parts(config):
        account = value_at(values, part, "serviceAccount", "name")
        name = account if account and isinstance(account, str) else "ServiceAccount"
        # With no name, these two use the namespace's default account.
        if account or part not in ("repoServer", "redisSecretInit"):
            needed[f"{part}.serviceAccount.create"] = (f"the service account of {part}", name)
    needed = {p: n for p, n in needed.items() if value_at(values, *steps_of(p)) is False}

    replicated = value_at(values, "redis-ha")
    if config.has_redis_ha:
        has_own = value_at(replicated, "existingSecret") not in (None, "argocd-redis")
        needs_password = not has_own and value_at(replicated, "auth") is not False
    else:
        needs_password = value_at(values, "redis", "enabled") in (None, True)
    # The chart also leaves out the job that makes the password if it is given another Redis.
    for path, is_skipped in {
        "redisSecretInit.enabled": value_at(values, "redisSecretInit", "enabled") is False,
        "externalRedis.host": value_at(values, "externalRedis", "host"),
    }.items():
        if needs_password and is_skipped:
            needed[path] = ("the Secret argocd-redis for the chart's own Redis", "argocd-redis")

    extra = values.get("extraObjects")
    for path, (title, name) in needed.items():
        if not (is_hidden(extra) or name in str(extra)):
            effect = (
                f"the chart does not create {title}, and Argo CD cannot start without it. "
                "Remove this value, or add that object to extraObjects."
            )
            is_fatal = found.is_new and "{{" not in str(extra)
            yield Claim(path, "enable_argocd", effect, verdict=refuse if is_fatal else advise)


def part_is_on(config: ResolvedConfig, part: str, default: bool) -> bool:
    switch = value_at(config.argocd_values, part, "enabled")
    return default if switch is None else switch is not False


def running_parts(config: ResolvedConfig) -> list[str]:
    optional = {"notifications": True, "redisSecretInit": True, "dex": False, "commitServer": False}
    parts = ["controller", "server", "repoServer", "applicationSet"]
    return parts + [part for part, default in optional.items() if part_is_on(config, part, default)]
