"""Amazon Linux 2023, which nodeadm configures."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from energon.userdata import bootstrap_sh, kubelet, mime, node_config, own_template
from energon.userdata.boot import (
    ANY_CLUSTER,
    ARGS,
    POST_PARTS,
    PRE_PARTS,
    TEMPLATE,
    Boot,
    ClusterEndpoint,
    Part,
    UserDataError,
)
from energon.userdata.hardening import FORWARDING
from energon.userdata.mime import with_shebang
from energon.userdata.node_config import Spec

_ADVICE = {
    "--use-max-pods": "Remove it: --max-pods is enough",
    "--dns-cluster-ip": "Use --cluster-dns",
    "--local-disks": f"Set spec.instance.localStorage in a NodeConfig in {PRE_PARTS}",
    "--containerd-config-file": f"Set spec.containerd.config in a NodeConfig in {PRE_PARTS}",
}

_POST_SCRIPT = "/var/lib/energon/post-bootstrap"
_POST_UNIT = f"""\
[Unit]
Description=Post-bootstrap script
Requires=nodeadm-run.service
After=nodeadm-run.service

[Service]
Type=oneshot
ExecStart={_POST_SCRIPT}
"""


def _after_nodeadm(script: str) -> str:
    """nodeadm starts the kubelet only once every shell part has ended."""
    return f"""\
#!/bin/bash
set -eu
mkdir -p /var/lib/energon
printf %s {shlex.quote(with_shebang(script))} > {_POST_SCRIPT}
chmod 700 {_POST_SCRIPT}
printf %s {shlex.quote(_POST_UNIT)} > /etc/systemd/system/energon-post-bootstrap.service
systemctl daemon-reload
systemctl start --no-block energon-post-bootstrap.service
"""


def _users_flags(boot: Boot) -> list[str]:
    if boot.template is not None:
        # The template gives them their place.
        return []
    options, for_kubelet, others = bootstrap_sh.parse(boot.bootstrap_extra_args)
    if name := next(iter(options), None):
        advice = _ADVICE.get(name, f"Give kubelet flags, or a NodeConfig in {PRE_PARTS}")
        raise UserDataError(ARGS, f"has {name}, which only AL2's bootstrap.sh takes. {advice}.")
    return kubelet.checked_flags(for_kubelet) + kubelet.checked_flags(others)


def _users_parts(boot: Boot, template_text: str) -> tuple[dict[str, list[Part]], list[Spec]]:
    """The parts by their setting, and the NodeConfigs among them."""
    parts = {
        PRE_PARTS: [mime.checked(each, PRE_PARTS) for each in boot.cloudinit_pre_nodeadm],
        TEMPLATE: mime.parts_of(template_text, mime.NODE_CONFIG) if template_text.strip() else [],
        POST_PARTS: [mime.checked(each, POST_PARTS) for each in boot.cloudinit_post_nodeadm],
    }
    specs, filenames = [], set()
    for setting, given in parts.items():
        for position, part in enumerate(given):
            if part.filename and part.filename in filenames:
                raise UserDataError(setting, f"has a second {part.filename}. Rename one part.")
            filenames.add(part.filename)
            if part.content_type == mime.NODE_CONFIG:
                given[position], spec = node_config.read(part, setting)
                specs.append(spec)
    return parts, specs


def beyond_eks(boot: Boot) -> str | None:
    """EKS passes the group's taints in a flag, of which the kubelet keeps only the last."""
    if kubelet.values(_users_flags(boot), kubelet.TAINTS):
        return ARGS
    _, specs = _users_parts(boot, own_template.fill(boot, ANY_CLUSTER))
    if any(spec.taints for spec in specs):
        return boot.first_given(PRE_PARTS, POST_PARTS) or TEMPLATE
    return None


def _our_spec(boot: Boot, cluster: ClusterEndpoint, users: Sequence[Spec]) -> dict[str, Any]:
    """What the user's NodeConfigs leave open, and the taints of them all."""
    details = {
        "name": cluster.name,
        "apiServerEndpoint": cluster.url,
        "certificateAuthority": cluster.certificate_authority,
        "cidr": cluster.service_cidr,
    }
    spec: dict[str, Any] = {}
    missing = {k: v for k, v in details.items() if not any(u.cluster.get(k) for u in users)}
    if boot.joins_itself and missing:
        spec["cluster"] = missing

    flags = _users_flags(boot)
    max_pods = None if any(each.sets_max_pods for each in users) else boot.max_pods
    if chosen := kubelet.values(flags, kubelet.MAX_PODS):
        max_pods = int(chosen[-1])
    if max_pods:
        spec["kubelet"] = {"config": {"maxPods": max_pods}}
    for each in users:
        # The kubelet adds up labels itself, so only a clash matters.
        kubelet.merged_labels(boot, kubelet.labels_in(each.kubelet.flags))
        flags += [f"{kubelet.TAINTS}={taint}" for taint in each.taints]
    if flags := kubelet.merged(replace(boot, max_pods=None), flags):
        spec.setdefault("kubelet", {})["flags"] = flags
    return spec


def render(boot: Boot, cluster: ClusterEndpoint) -> str:
    has_template = boot.template is not None
    users, specs = _users_parts(boot, own_template.render(boot, cluster) if has_template else "")
    parts = [FORWARDING] if boot.hardened else []
    if boot.pre_bootstrap_user_data and not has_template:
        parts.append(Part(mime.SHELL, with_shebang(boot.pre_bootstrap_user_data)))
    parts += [*users[PRE_PARTS], *users[TEMPLATE], *users[POST_PARTS]]
    # Ours comes last, where its list of taints is the one that counts.
    if spec := _our_spec(boot, cluster, specs):
        parts.append(node_config.part(spec))
    if boot.post_bootstrap_user_data and not has_template:
        parts.append(Part(mime.SHELL, _after_nodeadm(boot.post_bootstrap_user_data)))
    return mime.archive(parts)
