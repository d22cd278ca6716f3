"""Sign-in to the Kubernetes API through an OIDC provider, such as Okta."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from energon.config.foundation import quotas
from energon.config.foundation.tags import Tags
from energon.config.framework.deferred import Deferred, MaybeOutput, deferred_matching
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, advise, refuse, warn
from energon.config.framework.types import Choice, Distinct, Name, Text, matching

_RESERVED = "system:"
_SCOPES_OF_CLAIMS = {"email": "email", "name": "profile", "preferred_username": "profile"}


def _is_an_issuer(url: str) -> str:
    if url.endswith("/.well-known/openid-configuration"):
        raise ValueError("must end before /.well-known")
    if "-admin.okta" in url:
        raise ValueError("is Okta's admin console. Remove -admin from the host")
    # It must equal the tokens' iss claim. Okta's has no slash at the end, but Auth0's has one.
    return url.rstrip("/") if ".okta" in url else url


IssuerUrl = Annotated[
    Text,
    matching(
        r"https://[\w.-]+(:\d+)?(/[\w./-]*)?",
        "must be a URL such as https://example.okta.com/oauth2/default",
    ),
    AfterValidator(_is_an_issuer),
]


def _not_a_clusters_issuer(url: str) -> str:
    if url.startswith(("https://oidc.eks.", "https://oidc-eks.")):
        raise ValueError("is the issuer of an EKS cluster. For IRSA, use enable_irsa instead")
    return url


def _not_reserved(prefix: str) -> str:
    if _RESERVED in prefix or _RESERVED.startswith(prefix):
        raise ValueError(f"could form a name that starts with {_RESERVED}, which EKS reserves")
    return prefix


_Issuer = Annotated[
    MaybeOutput, Deferred(Annotated[IssuerUrl, AfterValidator(_not_a_clusters_issuer)])
]
_ClientId = Annotated[MaybeOutput, deferred_matching(r"\S+", "must be a client ID, with no spaces")]
_Claim = Annotated[Text, Field(min_length=1, max_length=253)]
_Prefix = Annotated[_Claim, AfterValidator(_not_reserved)]
_Scope = Annotated[Text, matching(r"[\w.:/-]+", "must be one scope, such as groups")]


class IdentityProvider(Model):
    issuer_url: _Issuer = Field(
        description="The provider's issuer URL. EKS must be able to reach it over the internet."
    )
    client_id: _ClientId = Field(description="The client ID of the app that kubectl signs in to.")
    identity_provider_config_name: Name | None = setting(
        None, "The provider's name in EKS. Unset: its key in the map."
    )
    username_claim: _Claim | None = setting(None, "The claim that names the user. Unset: `sub`.")
    username_prefix: _Prefix | None = setting(
        None,
        "Goes before each user's name, and `-` means nothing does. Unset: the issuer's URL and "
        "`#`, unless `username_claim` is `email`.",
    )
    groups_claim: _Claim | None = setting(None, "The claim that lists the user's groups.")
    groups_prefix: _Prefix | None = setting(None, "Goes before each group's name, such as `okta:`.")
    required_claims: dict[Annotated[Text, Field(min_length=1, max_length=63)], _Claim] = setting(
        {}, "The claims that every token must have, with their values."
    )
    group_roles: dict[_Claim, Choice[Literal["cluster-admin", "admin", "edit", "view"]]] = setting(
        {},
        "The Kubernetes role that each group gets in every namespace. Write the groups without "
        "`groups_prefix`.",
    )
    login_scopes: Distinct[_Scope] | None = setting(
        None,
        "The scopes that `oidc_kubeconfig` asks for, besides `openid`. Unset: those that Okta "
        "needs for `username_claim` and `groups_claim`.",
    )
    tags: Tags = setting({}, "Tags for the provider.")

    @property
    def scopes(self) -> list[str]:
        if self.login_scopes is not None:
            return self.login_scopes
        for_user = _SCOPES_OF_CLAIMS.get(self.username_claim or "sub")
        return [*filter(None, [for_user, self.groups_claim and "groups"])]

    def kubernetes_group(self, group: str) -> str:
        return f"{self.groups_prefix or ''}{group}"

    @rule
    def _groups_are_read(self) -> Problems:
        if self.groups_claim is None:
            if self.group_roles:
                yield refuse("groups_claim", "is required when group_roles is set.")
            elif self.groups_prefix:
                yield warn("groups_prefix", "has no effect, because groups_claim is not set.")
        elif self.groups_prefix is None:
            yield advise(
                "groups_prefix",
                "is not set, so whoever can name a group at the provider can claim the rights of "
                'any Kubernetes group. Set a prefix such as "okta:".',
            )

    @rule
    def _groups_have_no_prefix(self) -> Problems:
        for group in self.group_roles:
            if self.groups_prefix and group.startswith(self.groups_prefix):
                yield advise(
                    f"group_roles.{group}",
                    f"gives its role to {self.kubernetes_group(group)}, because Energon adds "
                    "groups_prefix. Write the group's name as the provider has it.",
                )
            elif self.kubernetes_group(group).startswith(_RESERVED):
                message = "is one of Kubernetes's own groups. Name a group of the provider."
                yield refuse(f"group_roles.{group}", message)


class IdentityProviderConfig(Model):
    """Identity providers"""

    identity_providers: dict[Name, IdentityProvider] = setting(
        {}, "An OIDC provider, such as Okta, that signs users in to Kubernetes, by name."
    )

    @rule
    def _one_identity_provider(self) -> Problems:
        yield from quotas.IDENTITY_PROVIDERS.problems(
            "identity_providers", len(self.identity_providers), "has {} providers", "Keep one"
        )
