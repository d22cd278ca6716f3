"""The user's own template, filled in as terraform-aws-eks fills it."""

import json
import re
from dataclasses import replace

from energon.userdata.boot import ARGS, POST, PRE, TEMPLATE, Boot, ClusterEndpoint, UserDataError
from energon.userdata.template import Template, TemplateError


def _whole_lines(script: str) -> str:
    """Templates trim the line break after a script, because Terraform's heredocs end in one."""
    return script and script.removesuffix("\n") + "\n"


def fill(boot: Boot, cluster: ClusterEndpoint) -> str:
    variables = {
        "enable_bootstrap_user_data": boot.joins_itself,
        "cluster_name": cluster.name,
        "cluster_endpoint": cluster.url,
        "cluster_auth_base64": cluster.certificate_authority,
        "cluster_service_cidr": cluster.service_cidr,
        "cluster_service_ipv4_cidr": cluster.service_cidr,
        "cluster_ip_family": cluster.ip_family,
        # Text that reads as a TOML array, as in Terraform.
        "cluster_dns_ips": json.dumps([cluster.dns_ip]),
        ARGS: boot.bootstrap_extra_args,
        PRE: _whole_lines(boot.pre_bootstrap_user_data),
        POST: _whole_lines(boot.post_bootstrap_user_data),
    }
    try:
        return Template(boot.template or "").render(variables)
    except TemplateError as error:
        raise UserDataError(TEMPLATE, f"cannot be filled in: {error}") from None


def check(boot: Boot, cluster: ClusterEndpoint) -> None:
    """The template gives some text, in which every script and argument has a place."""
    for name in (PRE, POST, ARGS):
        if getattr(boot, name) and not writes(boot, cluster, name):
            raise _no_place(name, name)
    if not fill(boot, cluster).strip():
        raise UserDataError(TEMPLATE, "gives no text for this group. Check its conditions.")


def render(boot: Boot, cluster: ClusterEndpoint) -> str:
    check(boot, cluster)
    return fill(boot, cluster)


def render_command(boot: Boot, cluster: ClusterEndpoint, arguments: str, option: str) -> str:
    """For an OS with a bootstrap command, where `option` carries our kubelet flags."""
    if arguments and not writes(boot, cluster, ARGS):
        raise _no_place(boot.first_given(ARGS, "labels", "taints") or TEMPLATE, ARGS)
    is_ours = option in arguments
    if is_ours and re.search(rf"(?im)^[^#\n]*{option}", boot.template or ""):
        raise UserDataError(
            TEMPLATE,
            f"passes {option} itself, which clashes with the one that has the group's labels, "
            f"taints and max pods. Move its flags to {ARGS}.",
        )
    return render(replace(boot, bootstrap_extra_args=arguments), cluster)


def writes(boot: Boot, cluster: ClusterEndpoint, name: str) -> bool:
    """A name may be in a branch that is not taken, so look for it in the output."""
    marker = "\0"
    return marker in fill(replace(boot, **{name: getattr(boot, name) + marker}), cluster)


def _no_place(setting: str, name: str) -> UserDataError:
    what = "would lose the limit on pods" if setting == TEMPLATE else "would be lost"
    return UserDataError(
        setting, f"{what}: the template ({TEMPLATE}) never writes ${{{name}}}. Add it there."
    )
