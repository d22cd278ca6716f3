"""Argo CD, and signing in to it through Okta."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from energon.config.foundation.general import GeneralConfig
from energon.config.foundation.identity_providers import IssuerUrl
from energon.config.foundation.naming import shortened
from energon.config.foundation.security_groups import Sources
from energon.config.foundation.teams import TeamConfig
from energon.config.foundation.versions import numbers
from energon.config.framework.deferred import (
    Deferred,
    MaybeOutput,
    SecretText,
    arn_of,
    deferred_matching,
)
from energon.config.framework.documents import Document, value_at
from energon.config.framework.model import rule, setting
from energon.config.framework.problems import Problems, advise, refuse
from energon.config.framework.types import (
    DNS_LABEL,
    ChartVersion,
    Choice,
    KubernetesName,
    SecretName,
    Text,
    matching,
)
from energon.config.platform.argocd_values.rbac import rbac_problems
from energon.config.platform.argocd_values.sign_in import group_problems, value_problems
from energon.config.platform.gitops.applications import Application
from energon.config.platform.gitops.repositories import Repository

_DEFAULT_CHART = "10.1.1"
PORT_FORWARD_HOST = "localhost:8080"
INGRESS_KEYS = ("argocd_access", "argocd_certificate_arn", "load_balancer_log_bucket")


def _bare_domain(name: str) -> str:
    return name.lower().removesuffix(".")


_Domain = Annotated[
    Text,
    AfterValidator(_bare_domain),
    Field(max_length=180),
    matching(
        rf"{DNS_LABEL}(\.{DNS_LABEL})*", "must be a domain such as example.com, with no scheme"
    ),
]
# Argo CD compares it with Okta's own spelling, which has no slash at the end.
_IssuerUrl = Annotated[IssuerUrl, AfterValidator(lambda url: url.rstrip("/"))]
_Issuer = Annotated[MaybeOutput, Deferred(_IssuerUrl)]
_ClientId = Annotated[MaybeOutput, deferred_matching(r"[\w.:/@-]+", "must be an Okta client ID")]
_ZoneId = Annotated[
    MaybeOutput, deferred_matching(r"Z[A-Z0-9]{1,31}", "must be an ID such as Z0123456789ABC")
]
_CertificateArn = Annotated[MaybeOutput, arn_of("acm", "certificate")]
_Bucket = Annotated[
    Text,
    matching(r"[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]", "must be a bucket's name, not its ARN or URL"),
]


class ArgoCdConfig(GeneralConfig, TeamConfig):
    """Argo CD"""

    enable_argocd: bool = setting(True, "Installs Argo CD.")
    argocd_chart_version: ChartVersion = setting(
        _DEFAULT_CHART, "The version of Argo CD's Helm chart."
    )
    domain_name: _Domain | None = setting(
        None,
        "The domain of Argo CD's host, used to find the Route 53 zone and the certificate. Unset: "
        "Argo CD has no ingress, and you reach it through a port-forward.",
    )
    argocd_ingress_enabled: bool = setting(
        True,
        "Gives Argo CD a load balancer. Off by default if `domain_name` is not set.",
    )
    argocd_access: Sources | None = setting(
        None, "The sources that may reach Argo CD's load balancer on port 443. Unset: the VPC."
    )
    route53_zone_id: _ZoneId | None = setting(
        None, "The Route 53 hosted zone. Unset: the zone named `domain_name`."
    )
    argocd_certificate_arn: _CertificateArn | None = setting(
        None, "The ACM certificate for Argo CD's host. Unset: looked up by `domain_name`."
    )
    load_balancer_log_bucket: _Bucket | None = setting(
        None, "An existing S3 bucket for the access logs of Argo CD's load balancer."
    )
    argocd_use_sso: bool = setting(False, "Has users sign in to Argo CD through Okta.")
    okta_issuer: _Issuer | None = setting(None, "The URL of Okta's authorization server.")
    okta_client_id: _ClientId | None = setting(None, "The client ID of the Okta web app.")
    okta_client_secret: SecretText | None = Field(
        default=None, repr=False, description="The Okta app's secret. Set it with `--secret`."
    )
    okta_client_secret_name: SecretName | None = setting(
        None, "The Secrets Manager secret to read instead of `okta_client_secret`."
    )
    okta_cli_client_id: _ClientId | None = setting(
        None, "The client ID of a second, single-page Okta app, for `argocd login --sso`."
    )
    argocd_group_roles: dict[
        Annotated[Text, Field(min_length=1, max_length=255)], Choice[Literal["admin", "readonly"]]
    ] = setting({}, "The Argo CD role of each Okta group: `admin` or `readonly`.")
    argocd_applications: Annotated[dict[KubernetesName, Application], Field(max_length=100)] = (
        setting({}, "Argo CD applications, by name. Removing one deletes what it deployed.")
    )
    argocd_repositories: Annotated[dict[KubernetesName, Repository], Field(max_length=100)] = (
        setting({}, "The private repositories that Argo CD may read, by a name of your choice.")
    )
    argocd_values: Document = setting({}, "Helm values for Argo CD, merged over Energon's.")

    @property
    def applications(self) -> dict[str, Application]:
        """The applications to create. Those in a team's project get the team's namespace."""
        wanted = self.argocd_applications if self.enable_argocd else {}
        return wanted | {
            name: each.model_copy(update={"namespace": each.project})
            for name, each in wanted.items()
            if each.project in self.teams
        }

    @property
    def has_sso(self) -> bool:
        return self.enable_argocd and self.argocd_use_sso

    @property
    def has_argocd_ingress(self) -> bool:
        return self.enable_argocd and self.argocd_ingress_enabled and self.domain_name is not None

    @property
    def has_redis_ha(self) -> bool:
        is_on = value_at(self.argocd_values, "redis-ha", "enabled")
        return self.enable_argocd and (
            self.is_prod_cluster if is_on is None else is_on is not False
        )

    @property
    def redis_ha_nodes(self) -> int:
        """How many nodes the replicated Redis needs, as its pods and its proxies each repel."""
        redis, counts = value_at(self.argocd_values, "redis-ha"), [0]
        for part in [redis, value_at(redis, "haproxy")] * self.has_redis_ha:
            is_free = False in (value_at(part, "hardAntiAffinity"), value_at(part, "enabled"))
            if not (is_free or value_at(part, "affinity")):
                replicas = value_at(part, "replicas")
                # Pods beyond the usual three may be meant for Karpenter's nodes.
                counts.append(min(replicas, 3) if type(replicas) is int else 3)
        return max(counts)

    @property
    def argocd_known_hosts(self) -> str:
        """The SSH host keys that the repositories add to those of the chart."""
        texts = (each.known_hosts or "" for each in self.argocd_repositories.values())
        return "".join(sorted({line for text in texts for line in text.splitlines(keepends=True)}))

    @property
    def argocd_host(self) -> str:
        if not (self.argocd_ingress_enabled and self.domain_name):
            return PORT_FORWARD_HOST
        if self.is_prod_cluster:
            return f"argocd.{self.domain_name}"
        label = f"argocd-{self.cluster_custom_name}".lower().replace("_", "-").rstrip("-")
        # external-dns needs room in the label for its ownership record's prefix.
        return f"{shortened(label, 57)}.{self.domain_name}"

    @rule
    def _ingress_has_a_domain(self) -> Problems:
        if self.enable_argocd and self.argocd_ingress_enabled and not self.domain_name:
            for key in filter(self.is_set, ("argocd_ingress_enabled", *INGRESS_KEYS)):
                yield refuse(
                    "domain_name",
                    f"is required, because {key} is for Argo CD's ingress, which needs a host "
                    f"name. Set it, or remove {key} and reach Argo CD through a port-forward.",
                )

    @rule
    def _sso_has_an_app(self) -> Problems:
        for key in ("okta_issuer", "okta_client_id"):
            if self.has_sso and not self.is_set(key):
                yield refuse(key, "is required when argocd_use_sso is true.")

    @rule
    def _sso_has_one_secret(self) -> Problems:
        given = self.model_fields_set & {"okta_client_secret", "okta_client_secret_name"}
        if len(given) > 1 and self.has_sso:
            yield refuse("okta_client_secret_name", "is set beside okta_client_secret. Keep one.")
        elif not given and self.has_sso:
            yield refuse(
                "okta_client_secret",
                "is required when argocd_use_sso is true. Run `pulumi config set --secret "
                "energon:okta_client_secret`, or name a secret in okta_client_secret_name.",
            )

    @rule
    def _secret_is_stored_as_one(self) -> Problems:
        yield from self.plain_secret("okta_client_secret")

    @rule
    def _groups_get_their_roles(self) -> Problems:
        if self.has_sso and not (self.argocd_group_roles or self.has_team_groups):
            yield advise(
                "argocd_group_roles",
                "is empty, so nobody who signs in through Okta may do anything. "
                "Map a group to admin or readonly.",
            )
        elif self.has_sso:
            yield from group_problems(self.argocd_group_roles)

    @rule
    def _values_leave_sign_in_working(self) -> Problems:
        if self.has_sso:
            yield from value_problems(self.argocd_values)

    @rule
    def _argocd_reads_artifacts(self) -> Problems:
        for name, repository in self.argocd_repositories.items():
            if repository.type == "oci" and numbers(self.argocd_chart_version) < (8, 3):
                message = (
                    "is oci, which needs Argo CD 3.1. Set argocd_chart_version to 8.3.0 or later."
                )
                yield refuse(f"argocd_repositories.{name}.type", message)

    @rule
    def _policy_loads_and_applies(self) -> Problems:
        roles = self.argocd_group_roles if self.has_sso else {}
        if self.enable_argocd and (roles or self.argocd_values):
            is_pinned = self._has_default_chart and not self._has_own_argocd_image
            yield from rbac_problems(self.argocd_values, roles, is_pinned)

    @rule
    def _argocd_can_use_its_settings(self) -> Problems:
        if self.enable_argocd and self.argocd_values:
            # Imported here, so that a config with no values does not load it.
            from energon.config.platform.argocd_values import settings

            values = self.argocd_values
            yield from settings.password_problems(values)
            if self._has_default_chart:
                yield from settings.setting_problems(
                    values, self._has_own_argocd_image, self.has_sso
                )
                yield from settings.redis_problems(values, self.has_redis_ha)

    @property
    def _has_default_chart(self) -> bool:
        return self.argocd_chart_version == _DEFAULT_CHART

    @property
    def _has_own_argocd_image(self) -> bool:
        return bool(value_at(self.argocd_values, "global", "image", "tag"))
