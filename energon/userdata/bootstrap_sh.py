"""The arguments of AL2's /etc/eks/bootstrap.sh."""

import re

from energon.userdata import kubelet
from energon.userdata.boot import ARGS, UserDataError

KUBELET = "--kubelet-extra-args"
CALL = re.compile(r"(?m)^[ \t]*(?:sudo |exec |bash )*/etc/eks/bootstrap\.sh(?=\s)(.*)")
"""A line that runs the script. The group holds its arguments."""

OPTIONS = {
    KUBELET,
    "--apiserver-endpoint",
    "--aws-api-retry-attempts",
    "--b64-cluster-ca",
    "--cluster-id",
    "--container-runtime",
    "--containerd-config-file",
    "--dns-cluster-ip",
    "--docker-config-json",
    "--enable-docker-bridge",
    "--enable-local-outpost",
    "--ip-family",
    "--local-disks",
    "--mount-bpf-fs",
    "--pause-container-account",
    "--pause-container-version",
    "--service-ipv4-cidr",
    "--service-ipv6-cidr",
    "--use-max-pods",
}


def parse(text: str) -> tuple[dict[str, str], list[str], list[str]]:
    """Returns the script's options, the words inside --kubelet-extra-args, and all other words."""
    options: dict[str, str] = {}
    for_kubelet: list[str] = []
    others: list[str] = []
    words = iter(kubelet.shell_words(text))
    for word in words:
        name, has_value, value = word.partition("=")
        if name not in OPTIONS:
            others.append(word)
            continue
        value = value if has_value else next(words, None)
        if value is None or value in OPTIONS:
            raise UserDataError(ARGS, f"needs a value after {name}.")
        if name == KUBELET:
            for_kubelet += kubelet.shell_words(value)
        else:
            options[name] = value
    return options, for_kubelet, others
