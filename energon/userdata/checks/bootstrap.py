"""The arguments of AL2's and Windows' bootstrap commands, from a setting or in a user's script."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from energon.config.framework.problems import Problems, refuse
from energon.userdata import al2, bootstrap_sh, windows
from energon.userdata.boot import ARGS, Boot
from energon.userdata.checks import joining, kubelet_flags, kubelet_rules, kubelet_settings, scripts
from energon.userdata.checks.kubelet_flags import UNKNOWN
from energon.userdata.checks.models import Node

_POWERSHELL_CALL = re.compile(r"(?im)^[^#\n]*?[ \t](-EKSClusterName[ \t].*)")
_VARIABLE = re.compile(r"\$\{[^{}]*\}|\$[\w:]+")


def al2_problems(boot: Boot, node: Node) -> Problems:
    # Without the group's own labels and taints, which were checked as keys.
    commands = [(ARGS, al2.options_of(replace(boot, labels={}, taints=(), max_pods=None)))]
    for setting, script in scripts.scripts_of(boot):
        calls = bootstrap_sh.CALL.findall(script.replace("\\\n", ""))
        commands += [(setting, _shell_options(_words(call))) for call in calls]
    if node.checks_models and boot.template is None and "--local-disks" in commands[0][1]:
        yield from scripts.early_disk_problems(boot, scripts.LOCAL_DISKS)
    for setting, options in commands:
        yield from _command_problems(setting, options, bootstrap_sh.KUBELET, boot, node)
        runtime = options.get("--container-runtime", "")
        if runtime not in ("", "containerd") and UNKNOWN not in runtime:
            message = "has --container-runtime, and bootstrap.sh exits unless it is containerd."
            yield refuse(setting, f"{message} Remove that option.")


def windows_problems(boot: Boot, node: Node) -> Problems:
    own = replace(boot, labels={}, taints=(), max_pods=None)
    own = replace(own, bootstrap_extra_args=windows.untagged(boot.bootstrap_extra_args, ARGS))
    lines = [(ARGS, windows.as_arguments(windows.parameters_of(own)))]
    for setting, script in scripts.scripts_of(boot):
        lines += [(setting, call) for call in _POWERSHELL_CALL.findall(script.replace("`\n", " "))]
    names = windows.PARAMETERS | {"-eksclustername": "-EKSClusterName"}
    for setting, line in lines:
        words = _words(line, escape="")
        pairs = pairwise(words)
        options = {names[name.lower()]: value for name, value in pairs if name.lower() in names}
        yield from _command_problems(setting, options, windows.KUBELET, boot, node)


def _words(line: str, escape: str = "\\") -> list[str]:
    """A command's words. UNKNOWN stands for a variable, and for all from a substitution on."""
    line = re.sub(r"(\$\(|`).*", UNKNOWN, _VARIABLE.sub(UNKNOWN, line.partition(" #")[0]))
    lexer = shlex.shlex(line, posix=True, punctuation_chars=";&|()")
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, escape, ""
    words = []
    try:
        for word in lexer:
            if not word.strip(";&|()") and word:
                break
            words.append(word)
    except ValueError:
        pass  # The quote goes on in the next line, or in a command substitution.
    return words


def _shell_options(words: Sequence[str]) -> dict[str, str]:
    options, rest = {}, iter(words)
    for word in rest:
        if word in bootstrap_sh.OPTIONS:
            options[word] = next(rest, "")
        else:
            options.setdefault(joining.CLUSTER_NAME, UNKNOWN if word.startswith("-") else word)
    return options


def _command_problems(
    setting: str, options: dict[str, str], for_kubelet: str, boot: Boot, node: Node
) -> Problems:
    known = {name: value for name, value in options.items() if UNKNOWN not in value}
    yield from joining.problems(setting, known, node)
    if words := re.sub("[\"']", "", options.get(for_kubelet, "")).split():
        yield from kubelet_flags.problems(setting, words, boot.family, node)
        if node.checks_models:
            config = kubelet_flags.as_config(setting, words)
            yield from kubelet_settings.soft_eviction_problems([config])
            yield from kubelet_rules.problems(
                kubelet_flags.values(setting, words), boot.family, node
            )
