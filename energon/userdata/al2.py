"""Amazon Linux 2, which /etc/eks/bootstrap.sh configures."""

import re
import shlex

from energon.userdata import bootstrap_sh, egress, kubelet, mime, own_template
from energon.userdata.boot import ARGS, POST, TEMPLATE, Boot, ClusterEndpoint, UserDataError
from energon.userdata.hardening import FORWARDING
from energon.userdata.sections import one_script, refuse_final_exit

_IGNORED = {
    "--docker-config-json": "--containerd-config-file",
    "--enable-docker-bridge": "--containerd-config-file",
    "--service-ipv4-cidr": "--dns-cluster-ip",
}


def beyond_eks(boot: Boot) -> str | None:
    if setting := boot.first_given(ARGS, POST, "max_pods", "labels", "taints"):
        return setting
    return TEMPLATE if bootstrap_sh.CALL.search(own_template.fill(boot)) else None


def options_of(boot: Boot) -> dict[str, str]:
    options, for_kubelet, others = bootstrap_sh.parse(boot.bootstrap_extra_args)
    if others:
        raise UserDataError(
            ARGS,
            f"has {others[0]}, which bootstrap.sh would ignore. "
            f"Put kubelet flags inside {bootstrap_sh.KUBELET} '...'.",
        )
    for name, instead in _IGNORED.items():
        if name in options:
            raise UserDataError(ARGS, f"has {name}, which bootstrap.sh ignores. Use {instead}.")
    if flags := kubelet.merged(boot, kubelet.checked_flags(for_kubelet)):
        if kubelet.values(flags, kubelet.MAX_PODS):
            options.setdefault("--use-max-pods", "false")
        options[bootstrap_sh.KUBELET] = " ".join(flags)
    return options


def _inline(script: str) -> str:
    """Shell runs inline, so its exports reach bootstrap.sh. Other scripts run from a file."""
    if not script.startswith("#!") or re.match(r"#!.*[/ ](ba)?sh\b", script):
        return script
    return f"""\
energon_script=$(mktemp -p /var/lib/cloud)
printf %s {shlex.quote(script)} > "$energon_script"
chmod 700 "$energon_script"
"$energon_script"
"""


def _whole_bootstrap(boot: Boot, cluster: ClusterEndpoint) -> str:
    pre = _inline(boot.pre_bootstrap_user_data)
    refuse_final_exit(pre)
    options = {
        "--apiserver-endpoint": cluster.url,
        "--b64-cluster-ca": cluster.certificate_authority,
        "--ip-family": cluster.ip_family,
        # Without this option, bootstrap.sh guesses one of EKS's two default ranges.
        "--dns-cluster-ip": cluster.dns_ip,
    }
    if cluster.ip_family == "ipv6":
        options["--service-ipv6-cidr"] = cluster.service_cidr
    lines = [("/etc/eks/bootstrap.sh", cluster.name), *(options | options_of(boot)).items()]
    command = " \\\n  ".join(map(shlex.join, lines))
    return one_script("#!/bin/bash\nset -e", pre, command, _inline(boot.post_bootstrap_user_data))


def _template_lacks_dns(boot: Boot, cluster: ClusterEndpoint) -> bool:
    """Terraform's templates pass --service-ipv4-cidr, which bootstrap.sh does not read."""
    has_own = any(x in (boot.template or "") for x in ("--dns-cluster-ip", bootstrap_sh.KUBELET))
    return boot.joins_itself and not has_own and own_template.writes(boot, cluster, ARGS)


def render(boot: Boot, cluster: ClusterEndpoint) -> str:
    parts = egress.boothooks(boot.egress) + [FORWARDING] * boot.hardened
    if boot.template is not None:
        options = options_of(boot)
        if _template_lacks_dns(boot, cluster):
            options.setdefault("--dns-cluster-ip", cluster.dns_ip)
        arguments = " ".join(map(shlex.join, options.items()))
        text = own_template.render_command(boot, cluster, arguments, bootstrap_sh.KUBELET)
        parts += mime.parts_of(text, mime.SHELL)
        if any(part.content_type == mime.NODE_CONFIG for part in parts):
            raise UserDataError(TEMPLATE, "has a NodeConfig, which needs an AL2023 ami_type.")
    elif boot.joins_itself:
        parts.append(mime.script(_whole_bootstrap(boot, cluster)))
    elif boot.pre_bootstrap_user_data:
        parts.append(mime.script(boot.pre_bootstrap_user_data))
    return mime.archive(parts)
