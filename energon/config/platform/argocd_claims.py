"""The values of Argo CD's chart that Energon's keys set, but those of Okta."""

from dataclasses import replace
from typing import Any

from energon.config.framework.documents import is_hidden, value_at
from energon.config.framework.problems import advise, warn
from energon.config.platform.argocd_values.objects import needed_objects, part_is_on, running_parts
from energon.config.platform.claims import (
    ALB,
    Claim,
    Claims,
    Found,
    at_least,
    equal_to,
    mirrored,
    on_linux,
    steps_of,
    text,
    tolerations,
)
from energon.config.platform.controllers import ARGO_CD
from energon.config.resolved import ResolvedConfig

_INGRESS = "argocd_ingress_enabled"
_OWN_INGRESS = f"Remove it, or set {_INGRESS} to false and write the whole ingress yourself."
# The switch of each part that has an image of its own, and the path of that image.
_OPTIONAL_IMAGES = {
    "dex.enabled": "dex.image.repository",
    "redis.exporter.enabled": "redis.exporter.image.repository",
    "redis-ha.exporter.enabled": "redis-ha.exporter.image",
    "server.extensions.enabled": "server.extensions.image.repository",
}
# The RBAC settings that would undo a team's project: the effect, and which values are harmless.
_TEAM_RBAC = {
    "policy.default": (
        "every team's members administer all of Argo CD. Remove it.",
        lambda role: role not in ("role:admin", "admin"),
    ),
    "policy.matchMode": (
        "a team's rights to applications also cover application sets. Use glob.",
        lambda mode: mode != "regex",
    ),
    "scopes": (
        "Argo CD does not match okta_groups against the groups claim. Add groups to the list.",
        lambda scopes: "groups" in text(scopes),
    ),
}


def argocd_claims(config: ResolvedConfig, found: Found) -> Claims:
    yield from _pods(config)
    yield from _ingress(config) if config.has_argocd_ingress else _no_ingress(config)
    if config.is_prod_cluster:
        yield from _replicas(config)
    yield Claim(
        "namespaceOverride",
        "enable_argocd",
        "Argo CD does not see the applications and Secrets in the namespace argocd. Remove it.",
        equal_to(ARGO_CD.namespace),
        is_fatal=lambda _: (
            config.argocd_applications
            or config.argocd_repositories
            or config.has_sso
            or config.teams
        ),
        shadows=True,
    )
    for switch, image in _OPTIONAL_IMAGES.items():
        given = value_at(config.argocd_values, *steps_of(image))
        for claim in mirrored(config, switch, shadows=True):
            effect = f"an image is not pulled from the mirror. Copy it there, and set {image}."
            if not (claim.keeps(given) or is_hidden(given)):
                yield replace(claim, effect=effect)
    if config.argocd_applications:
        effect = "the applications fail unless Argo CD's CRDs are already installed."
        yield Claim("crds.install", "argocd_applications", effect, bool, advise)
    if lines := config.argocd_known_hosts.splitlines():
        yield Claim(
            "configs.ssh.extraHosts",
            "argocd_repositories",
            "Argo CD does not get the keys in known_hosts. Move your keys there.",
            lambda hosts: all(line in str(hosts) for line in lines),
        )
    yield from _teams(config) if config.teams else ()
    yield from needed_objects(config, found)


def _teams(config: ResolvedConfig) -> Claims:
    effect = "the teams' projects fail unless Argo CD's CRDs are already installed."
    yield Claim("crds.install", "teams", effect, bool, advise)
    for name, (effect, keeps) in _TEAM_RBAC.items() if config.has_team_groups else ():
        yield Claim(f"configs.rbac {name}", "teams", effect, keeps, shadows=True)


def _pods(config: ResolvedConfig) -> Claims:
    parts = running_parts(config)
    for part in parts:
        image = "initImage" if part == "dex" else "image"
        yield from mirrored(config, f"{part}.{image}.repository", shadows=True)
    parts += ["redis"] * (part_is_on(config, "redis", True) and not config.has_redis_ha)
    # A part's own value replaces the global one. The redis-ha chart reads no global value.
    for part in ["global", *["redis-ha"] * config.has_redis_ha, *parts]:
        shadows = part in parts
        # The global value is not needed if every part has its own.
        if part != "global" or not all(
            value_at(config.argocd_values, each, "tolerations") for each in parts
        ):
            yield from tolerations(config, f"{part}.tolerations", ARGO_CD.namespace, True, shadows)
        yield from on_linux(config, f"{part}.nodeSelector", shadows)


def _no_ingress(config: ResolvedConfig) -> Claims:
    effect = "Energon's outputs still give the address of a port-forward. Use your own address."
    yield Claim("global.domain", _INGRESS, effect, equal_to(config.argocd_host), advise)
    effect = "Argo CD gets an ingress after all. Its certificate and firewall are yours to set."
    yield Claim("server.ingress.enabled", _INGRESS, effect, verdict=advise, shadows=True)


def _ingress(config: ResolvedConfig) -> Claims:
    host, values = config.argocd_host, config.argocd_values
    effect = f"Argo CD is not served at {host}, which Energon checks and exports. {_OWN_INGRESS}"
    yield Claim("global.domain", "domain_name", effect, equal_to(host))
    yield Claim("server.ingress.hostname", "domain_name", effect, equal_to(host), shadows=True)
    yield Claim(
        "configs.cm.url",
        "domain_name",
        f"Argo CD's links and sign-ins do not return to {host}. Remove it.",
        lambda url: f"{text(url)}/".startswith(f"https://{host}/"),
        shadows=True,
    )

    effect = f"Argo CD does not get the internal load balancer that Energon sets up. {_OWN_INGRESS}"
    for path, ours in {
        "server.ingress.enabled": True,
        "server.ingress.controller": "aws",
        "server.ingress.ingressClassName": "alb",
        f"{ALB}scheme": "internal",
        f"{ALB}target-type": "ip",
    }.items():
        yield Claim(path, _INGRESS, effect, equal_to(ours))
    effect = f"the load balancer may not be in the cluster's private subnets. {_OWN_INGRESS}"
    yield Claim(f"{ALB}subnets", _INGRESS, effect)

    # The load balancer and the server must agree on TLS. Changing both is no clash.
    # With `fips`, both use TLS, and fips_claims.py has their claims.
    protocol = value_at(values, *steps_of(f"{ALB}backend-protocol"))
    insecure = value_at(values, "configs", "params", "server.insecure")
    if not (config.fips or (equal_to("HTTPS")(protocol) and equal_to(False)(insecure))):
        effect = (
            "the load balancer and Argo CD disagree about TLS. Remove it, or set both "
            "server.insecure to false and the annotation backend-protocol to HTTPS."
        )
        # With other settings of the server's, the user may have made them agree.
        server = value_at(values, "server")
        own = [value_at(server, "extraArgs"), value_at(server, "env")]
        own += [value_at(values, "global", "env"), protocol, insecure]
        routing = ("enabled", "controller", "ingressClassName")
        is_plain = not (
            is_hidden(own)
            or "insecure" in str(own).lower()
            or value_at(server, "envFrom")
            or any(value_at(server, "ingress", name) is not None for name in routing)
        )
        has_params = value_at(values, "configs", "params", "create") is not False
        is_http = is_plain and has_params and (insecure is None or equal_to(True)(insecure))
        yield Claim(
            f"{ALB}backend-protocol",
            _INGRESS,
            effect,
            equal_to("HTTP"),
            is_fatal=lambda v: v == "HTTPS" and is_http,
        )
        yield Claim("configs.params.create", _INGRESS, effect, bool)
        path = "configs.params server.insecure"
        yield Claim(path, _INGRESS, effect, equal_to(True), is_fatal=lambda _: is_plain)

    effect = "its sources no longer decide who reaches Argo CD. List the sources in argocd_access."
    yield Claim(f"{ALB}security-groups", "argocd_access", effect)
    effect = "the controller ignores it in favour of that security group. List the ranges there."
    for name in ("inbound-cidrs", "security-group-prefix-lists"):
        yield Claim(f"{ALB}{name}", "argocd_access", effect, shadows=True)
    effect = "nothing listens on 443, the only port that the security group opens. Keep HTTPS 443."
    yield Claim(
        f"{ALB}listen-ports", "argocd_access", effect, lambda v: '"HTTPS":443}' in _packed(v)
    )
    effect = "the security groups block the load balancer's calls to Argo CD. Remove it."
    yield Claim("server.containerPorts.server", _INGRESS, effect, equal_to(8080), shadows=True)

    arn = config.argocd_certificate_arn
    yield Claim(
        f"{ALB}certificate-arn",
        "argocd_certificate_arn" if arn is not None else "domain_name",
        "the certificate that Energon checked is not served. Give yours in "
        "argocd_certificate_arn, and to serve several, list that one here too.",
        lambda arns: isinstance(arn, str) and arn in _packed(arns).split(","),
    )
    if config.ip_family == "ipv6":
        effect = "the load balancer cannot reach the pods' IPv6 addresses. Remove it."
        yield Claim(
            f"{ALB}ip-address-type", "ip_family", effect, lambda v: "dualstack" in _packed(v)
        )
    if bucket := config.load_balancer_log_bucket:
        needed = ["access_logs.s3.enabled=true", f"access_logs.s3.bucket={bucket}"]
        yield Claim(
            f"{ALB}load-balancer-attributes",
            "load_balancer_log_bucket",
            f"no access logs reach {bucket}. Add {','.join(needed)} to it.",
            lambda attributes: set(needed) <= set(_packed(attributes).split(",")),
        )


def _packed(value: Any) -> str:
    return "".join(value.split()) if isinstance(value, str) else ""


def _replicas(config: ResolvedConfig) -> Claims:
    key = "is_prod_cluster"
    # Turning it off is the only way to use a Redis of one's own.
    effect = "Argo CD's Redis is not replicated. Remove it, unless you run Redis elsewhere."
    has_own = value_at(config.argocd_values, "externalRedis", "host")
    yield Claim(
        "redis-ha.enabled", key, effect, lambda on: on is not False, advise if has_own else warn
    )
    for part in ("server", "repoServer", "applicationSet"):
        own = value_at(config.argocd_values, part)
        effect = "that part of Argo CD may have only one pod."
        if value_at(own, "autoscaling", "enabled") and part != "applicationSet":
            least = value_at(own, "autoscaling", "minReplicas")
            fix = f"{effect} Set minReplicas to 2 or more."
            path = f"{part}.autoscaling.enabled"
            yield Claim(path, key, fix, lambda _, least=least: at_least(2)(least), shadows=True)
        else:
            yield Claim(f"{part}.replicas", key, f"{effect} Give it 2 or more.", at_least(2))
        effect = "a drain may stop all of that part's pods at once. Remove it."
        yield Claim(f"{part}.pdb.enabled", key, effect, lambda on: on is not False)
        if isinstance(budget := value_at(own, "pdb"), dict) and "maxUnavailable" not in budget:
            effect = 'the chart ignores it in favour of maxUnavailable. Set maxUnavailable to "".'
            yield Claim(f"{part}.pdb.minAvailable", key, effect, shadows=True)
