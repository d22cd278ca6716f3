"""The values of charts and add-ons that `fips` sets, or that would undo it."""

from typing import Any

from energon.config.framework.documents import value_at
from energon.config.framework.problems import advise, warn
from energon.config.platform import addon_kinds as kinds
from energon.config.platform.claims import (
    ALB,
    Claim,
    Claims,
    equal_to,
    items,
    steps_of,
    text,
    variable,
)
from energon.config.platform.controllers import ARGO_CD, KARPENTER, LOAD_BALANCER_CONTROLLER
from energon.config.platform.installables import FIPS_VARIABLE, Fips, Installable
from energon.config.resolved import ResolvedConfig

_ORDINARY = "its pods call AWS's ordinary endpoints."
_NOT_A_FIPS_POLICY = "load balancers get a TLS policy that is not a FIPS one. Name a FIPS policy."


def fips_claims(config: ResolvedConfig, row: Installable | None) -> Claims:
    if not (config.fips and row):
        return
    if row.fips:
        yield from _endpoints(row.fips)
    if row is KARPENTER:
        effect = "Karpenter calls ARC zonal shift, which has no FIPS endpoint. Remove it."
        yield Claim("settings.enableZonalShift", "fips", effect, equal_to(False), shadows=True)
    elif row is LOAD_BALANCER_CONTROLLER:
        yield Claim("defaultSSLPolicy", "fips", _NOT_A_FIPS_POLICY, _is_fips_policy)
    elif row is ARGO_CD and config.has_argocd_ingress:
        yield from _argocd(config)
    elif row is kinds.ADDON_KINDS[kinds.VPC_CNI]:
        effect = "the CNI calls that address instead of EC2's FIPS endpoint. Remove it."
        yield Claim("env.AWS_EC2_ENDPOINT", "fips", effect, shadows=True)


def _endpoints(fips: Fips) -> Claims:
    # A chart whose calls Energon does not know may need a service that has no FIPS endpoint.
    verdict, is_on = warn if fips.services else advise, equal_to(True)
    if fips.switch:
        yield Claim(fips.switch, "fips", f"{_ORDINARY} Remove it.", is_on)
    elif fips.variables:
        effect, keeps = f"{_ORDINARY} Remove {FIPS_VARIABLE}.", variable(FIPS_VARIABLE, is_on)
        yield Claim(fips.variables, "fips", effect, keeps, verdict, shadows=True)


def _is_fips_policy(name: Any) -> bool:
    return "-FIPS-" in text(name)


def _argocd(config: ResolvedConfig) -> Claims:
    yield Claim(f"{ALB}ssl-policy", "fips", _NOT_A_FIPS_POLICY, _is_fips_policy)
    protocol, insecure = f"{ALB}backend-protocol", "configs.params server.insecure"
    sends_plain, serves_plain = (
        equal_to(plain)(value_at(config.argocd_values, *steps_of(path)))
        for path, plain in ((protocol, "HTTP"), (insecure, True))
    )
    effect = "the load balancer does not reach Argo CD over TLS. Remove it."
    # If only one of the two ends drops TLS, no request gets through.
    is_broken = sends_plain != serves_plain
    yield Claim(protocol, "fips", effect, equal_to("HTTPS"), is_fatal=lambda _: is_broken)
    yield Claim(insecure, "fips", effect, equal_to(False), is_fatal=lambda _: is_broken)
    yield Claim(f"{ALB}healthcheck-protocol", "fips", effect, equal_to("HTTPS"))
    yield Claim(
        "server.extraArgs",
        "fips",
        "the load balancer does not reach Argo CD over TLS. Remove --insecure from it.",
        lambda given: not {"--insecure", "--insecure=true"} & set(map(text, items(given))),
        shadows=True,
    )
