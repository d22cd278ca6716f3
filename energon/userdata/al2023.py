"""Amazon Linux 2023, which nodeadm configures."""

import shlex
from typing import Any

import yaml

from energon.userdata import mime
from energon.userdata.boot import Boot, ClusterEndpoint, UserDataError

_NODE_CONFIG = "application/node.eks.aws"

_FORWARDING = """\
#!/bin/bash
set -eu
mkdir -p /var/log/journal
echo 'net.ipv4.ip_forward = 1' > /etc/sysctl.d/99-zz-energon.conf
sysctl -w net.ipv4.ip_forward=1
"""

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
printf %s {shlex.quote(mime.with_shebang(script))} > {_POST_SCRIPT}
chmod 700 {_POST_SCRIPT}
printf %s {shlex.quote(_POST_UNIT)} > /etc/systemd/system/energon-post-bootstrap.service
systemctl daemon-reload
systemctl start --no-block energon-post-bootstrap.service
"""


def _kubelet_flags(boot: Boot) -> list[str]:
    flags = []
    if boot.labels:
        labels = ",".join(f"{key}={value}" for key, value in sorted(boot.labels.items()))
        flags.append(f"--node-labels={labels}")
    if boot.taints:
        flags.append(f"--register-with-taints={','.join(map(str, boot.taints))}")
    try:
        return flags + shlex.split(boot.bootstrap_extra_args)
    except ValueError as error:
        raise UserDataError("bootstrap_extra_args", f"is not valid shell: {error}.") from None


def _node_config(boot: Boot, cluster: ClusterEndpoint) -> dict[str, Any]:
    spec: dict[str, Any] = {}
    if boot.joins_itself:
        spec["cluster"] = {
            "name": cluster.name,
            "apiServerEndpoint": cluster.url,
            "certificateAuthority": cluster.certificate_authority,
            "cidr": cluster.service_cidr,
        }
    if boot.max_pods:
        spec.setdefault("kubelet", {})["config"] = {"maxPods": boot.max_pods}
    if flags := _kubelet_flags(boot):
        spec.setdefault("kubelet", {})["flags"] = flags
    return spec


def render(boot: Boot, cluster: ClusterEndpoint) -> str:
    parts = []
    if boot.hardened:
        parts.append(mime.Part(mime.SHELL, _FORWARDING))
    if boot.pre_bootstrap_user_data:
        parts.append(mime.Part(mime.SHELL, mime.with_shebang(boot.pre_bootstrap_user_data)))
    if spec := _node_config(boot, cluster):
        document = {"apiVersion": "node.eks.aws/v1alpha1", "kind": "NodeConfig", "spec": spec}
        parts.append(mime.Part(_NODE_CONFIG, yaml.safe_dump(document, sort_keys=False)))
    if boot.post_bootstrap_user_data:
        parts.append(mime.Part(mime.SHELL, _after_nodeadm(boot.post_bootstrap_user_data)))
    return mime.archive(parts) if parts else ""
