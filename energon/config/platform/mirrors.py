"""Mirrors of images and charts, for a VPC with no route to the internet."""

from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter

from energon.config.framework.deferred import MaybeOutput, SecretText, deferred_matching
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, listed, refuse
from energon.config.framework.types import Text, matching, without_credentials
from energon.config.platform.gitops.urls import ChartName, ChartRepository, no_last_slash


def _for_every_chart(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    # Checked here, so that a problem does not name `default`, which the user did not type.
    return {"default": TypeAdapter(ChartRepository).validate_python(value.strip())}


_Registry = Annotated[
    Text,
    AfterValidator(no_last_slash),
    matching(
        r"[a-z0-9.-]+(:\d+)?(/[a-z0-9._-]+)*",
        "must be a registry and an optional path, with no scheme, as in example.com/mirror",
    ),
    BeforeValidator(without_credentials),
]
_Username = Annotated[MaybeOutput, deferred_matching(r"[^:]+", "must be a user name with no colon")]


class MirrorConfig(Model):
    """Mirrors"""

    image_registry: _Registry | None = setting(
        None, "A registry that mirrors the images of Energon's charts, but not `helm_releases`."
    )
    chart_repositories: Annotated[
        dict[ChartName, ChartRepository],
        BeforeValidator(_for_every_chart, json_schema_input_type=dict[str, str] | str),
    ] = setting({}, "One Helm repository for all charts, or a map from chart names and `default`.")
    chart_repository_username: _Username | None = setting(
        None, "The user name for the https:// repositories in `chart_repositories`."
    )
    chart_repository_password: SecretText | None = Field(
        default=None, repr=False, description="The password or token. Set it with `--secret`."
    )

    def mirrored_image(self, path: str) -> str | None:
        """`path` is an image's repository without its registry."""
        return self.image_registry and f"{self.image_registry}/{path}"

    def mirrored_repository(self, chart: str) -> str | None:
        repositories = self.chart_repositories
        names = (chart, chart.removesuffix("-crd"), "default")
        return next((repositories[name] for name in names if name in repositories), None)

    @rule
    def _login_is_whole(self) -> Problems:
        yield from self.both_or_neither("chart_repository_username", "chart_repository_password")

    @rule
    def _password_is_stored_as_a_secret(self) -> Problems:
        yield from self.plain_secret("chart_repository_password")

    @rule
    def _login_goes_to_one_safe_host(self) -> Problems:
        key = "chart_repository_password"
        if not self.is_set(key):
            return
        urls = [
            url for url in map(urlsplit, self.chart_repositories.values()) if url.scheme != "oci"
        ]
        hosts = sorted({url.netloc for url in urls})
        if not urls:
            yield refuse(
                key,
                "is for https:// repositories, and chart_repositories has none. For an oci:// "
                "registry, run `helm registry login` or `docker login` before Pulumi.",
            )
        elif any(url.scheme == "http" for url in urls):
            message = "would be sent unencrypted. Use https:// in chart_repositories."
            yield refuse(key, message)
        elif len(hosts) > 1:
            yield refuse(
                key,
                f"would be sent to more than one host: {listed(hosts)}. Keep one https:// host in "
                "chart_repositories. Charts that it leaves out come from their own repositories.",
            )
