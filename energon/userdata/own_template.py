"""The user's own template, filled in with the variables that terraform-aws-eks gives it."""

import json
import re
from dataclasses import replace
from functools import lru_cache

from energon.terraform.syntax import SourceError
from energon.terraform.template_file import Template
from energon.userdata.boot import (
    ANY_CLUSTER,
    ARGS,
    POST,
    PRE,
    TEMPLATE,
    Boot,
    ClusterEndpoint,
    UserDataError,
)
from energon.userdata.sections import whole_lines

# EC2 takes 16 KB, but comments in TOML are dropped. Longer text is slow to parse.
_LONGEST_RESULT = 64 * 1024
_SMALL_CLUSTER = ClusterEndpoint("c", "https://e.eks.amazonaws.com", "QQ==", "10.0.0.0/24")
_FOR_ANY_TEXT = {"chomp", "coalesce", "indent", "join", "jsonencode", "length", "trimspace", "try"}


def fill(boot: Boot, cluster: ClusterEndpoint = ANY_CLUSTER) -> str:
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
        # Templates rely on a line break after each script.
        PRE: whole_lines(boot.pre_bootstrap_user_data),
        POST: whole_lines(boot.post_bootstrap_user_data),
    }
    result = _filled(boot.template or "", tuple(variables.items()))
    if isinstance(result, SourceError):
        raise UserDataError(TEMPLATE, f"cannot be filled in: {result}")
    if len(result) > _LONGEST_RESULT + sum(len(str(value)) for value in variables.values()):
        message = "gives over 64 KB of text, and EC2 takes 16 KB. Have a script download the rest."
        raise UserDataError(TEMPLATE, message)
    return result


@lru_cache(maxsize=64)
def _filled(text: str, variables: tuple[tuple[str, str | bool], ...]) -> str | SourceError:
    """Returns its error, so that a refused template is not evaluated again for each group."""
    try:
        return Template(text).render(dict(variables))
    except SourceError as error:
        return error


def render(boot: Boot, cluster: ClusterEndpoint) -> str:
    """Refuses a template that gives no text, or that leaves out a script or the arguments."""
    for name in (PRE, POST, ARGS):
        if getattr(boot, name) and not writes(boot, cluster, name):
            raise _never_written(name, name)
    if not (text := fill(boot, cluster)).strip():
        raise UserDataError(TEMPLATE, "gives no text for this group. Check its conditions.")
    if cluster is ANY_CLUSTER and Template(boot.template or "").functions - _FOR_ANY_TEXT:
        # A function such as split() or cidrhost() may fail only on short values or on IPv4.
        # With the real values, that failure would come after the cluster is created.
        fill(boot, _SMALL_CLUSTER)
    return text


def render_command(boot: Boot, cluster: ClusterEndpoint, arguments: str, option: str) -> str:
    """For an OS with a bootstrap command, whose `option` carries Energon's kubelet flags."""
    if arguments and not writes(boot, cluster, ARGS):
        raise _never_written(boot.first_given(ARGS, "labels", "taints") or TEMPLATE, ARGS)
    if option in arguments and re.search(rf"(?im)^[^#\n]*{option}", boot.template or ""):
        raise UserDataError(
            TEMPLATE,
            f"passes {option}, but Energon needs that option for the group's labels, taints "
            f"and max pods. Move the template's kubelet flags to {ARGS}.",
        )
    return render(replace(boot, bootstrap_extra_args=arguments), cluster)


def writes(boot: Boot, cluster: ClusterEndpoint, name: str) -> bool:
    """Whether a variable reaches the output. Its name may be in a branch that is not taken."""
    marker = "\0"
    return marker in fill(replace(boot, **{name: getattr(boot, name) + marker}), cluster)


def _never_written(setting: str, name: str) -> UserDataError:
    what = "would lose the limit on pods" if setting == TEMPLATE else "would be lost"
    return UserDataError(
        setting, f"{what}: the template ({TEMPLATE}) never writes ${{{name}}}. Add that variable."
    )
