"""Bottlerocket, whose user data is its settings in TOML."""

import base64
import re
import tomllib
from dataclasses import replace
from typing import Any

import tomli_w

from energon.config.framework.documents import merged, value_at
from energon.terraform.values import TooLarge, size
from energon.userdata import kubelet, own_template
from energon.userdata.boot import ANY_CLUSTER, ARGS, TEMPLATE, Boot, ClusterEndpoint, UserDataError

Table = dict[str, Any]

_EKS_CANNOT_READ = re.compile(r'^\[.*"|\\"', re.MULTILINE)
"""EKS cannot merge TOML with a quoted key in a table's header, or with an escaped quote."""
DEEP_KEY = re.compile(r"""(?:\. *(?:[\w-]+|"[^"\n]*"|'[^'\n]*') *){200}""")
"""tomllib takes gigabytes of memory for a key with thousands of dots."""


def parse(text: str, setting: str) -> Table:
    """Returns the `settings` table of a TOML text."""
    try:
        if DEEP_KEY.search(text):
            raise TooLarge
        document = tomllib.loads(text)
        size(document)  # Raises if the tables are too deep to merge and write.
    except tomllib.TOMLDecodeError as error:
        where = str(error).replace("end of document", f"line {len(text.splitlines())}")
        raise UserDataError(setting, f"is not valid TOML: {where}.") from None
    except (RecursionError, TooLarge):
        raise UserDataError(setting, "has TOML that is nested too deeply.") from None
    settings = document.pop("settings", {})
    for key, value in document.items():
        if isinstance(value, dict):
            advice = (
                f"Write [settings.{key}], or [settings.kubernetes.{key}] if it is the kubelet's"
            )
            raise UserDataError(setting, f"has a table [{key}]. {advice}.")
    _require_table(settings, "settings", setting)
    if document:
        # Terraform appends the text to [settings.kubernetes], so loose keys belong there.
        settings = merged({"kubernetes": document}, settings)
    kubernetes = settings.get("kubernetes", {})
    _require_table(kubernetes, "settings.kubernetes", setting)
    for key in ("node-labels", "node-taints"):
        _require_table(kubernetes.get(key, {}), f"settings.kubernetes.{key}", setting)
    return settings


def _require_table(value: Any, path: str, setting: str) -> None:
    if not isinstance(value, dict):
        raise UserDataError(setting, f"gives {path} a plain value. Write a table, [{path}].")


def users_settings(boot: Boot, cluster: ClusterEndpoint) -> Table:
    settings = parse(boot.bootstrap_extra_args, ARGS)
    if boot.template is None:
        return settings
    # Merge as data: TOML forbids the template and the arguments to open the same table.
    text = own_template.fill(replace(boot, bootstrap_extra_args=""), cluster)
    return merged(parse(text, TEMPLATE), settings)


def beyond_eks(boot: Boot) -> str | None:
    if _EKS_CANNOT_READ.search(tomli_w.dumps({"settings": users_settings(boot, ANY_CLUSTER)})):
        return boot.first_given(ARGS) or TEMPLATE
    return None


def _taints(boot: Boot, users: Table) -> Table:
    taints: dict[str, list[str]] = {}
    for taint in kubelet.merged_taints(boot, kubelet.taints_in_toml(users)):
        key, _, rest = taint.partition("=")
        taints.setdefault(key, []).append(rest)
    return taints


def _with_egress(boot: Boot, settings: Table) -> Table:
    egress, ours = boot.egress, {}
    if egress.proxy_url:
        ours["network"] = {"https-proxy": egress.proxy_url, "no-proxy": list(egress.no_proxy)}
        for key in ours["network"]:
            if value_at(settings, "network", key) is not None:
                is_in_args = value_at(parse(boot.bootstrap_extra_args, ARGS), "network", key)
                raise UserDataError(
                    TEMPLATE if is_in_args is None else ARGS,
                    f"sets settings.network.{key}, which the key proxy also sets. Remove it, and "
                    "put your exceptions in proxy.no_proxy.",
                )
    if egress.certificates:
        data = base64.b64encode(egress.certificates.encode()).decode()
        ours["pki"] = {"energon-ca-certificates": {"data": data, "trusted": True}}
    return merged(settings, ours)


def render(boot: Boot, cluster: ClusterEndpoint) -> str:
    if boot.template is not None:
        own_template.render(boot, cluster)  # Only for its checks.
    settings = _with_egress(boot, users_settings(boot, cluster))
    users = settings.get("kubernetes", {})
    ours: Table = {}
    if boot.joins_itself:
        ours = {
            "cluster-name": cluster.name,
            "api-server": cluster.url,
            "cluster-certificate": cluster.certificate_authority,
            "cluster-dns-ip": cluster.dns_ip,
        }
    if boot.max_pods:
        ours["max-pods"] = boot.max_pods
    shared = {
        "node-labels": kubelet.merged_labels(boot, users.get("node-labels", {})),
        "node-taints": _taints(boot, users.get("node-taints", {})),
    }
    if kubernetes := ours | users | {key: table for key, table in shared.items() if table}:
        settings["kubernetes"] = kubernetes
    if boot.has_ssh_key:
        # The only SSH server is in the admin container, which is off by default.
        settings = merged({"host-containers": {"admin": {"enabled": True}}}, settings)
    return tomli_w.dumps({"settings": settings}) if settings else ""
