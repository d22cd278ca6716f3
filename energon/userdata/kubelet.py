"""Merges Energon's kubelet flags with the user's."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from energon.config.compute.scheduling import EKS_EFFECTS
from energon.config.framework.documents import as_list
from energon.userdata.boot import ARGS, Boot, UserDataError

LABELS = "--node-labels"
TAINTS = "--register-with-taints"
MAX_PODS = "--max-pods"


def shell_words(text: str) -> list[str]:
    if found := re.search(r"[$`]", text):
        raise UserDataError(
            ARGS,
            f"has {found[0]}, but variables and commands are not expanded here. Write the value "
            "out, or move the argument to a template (user_data_template_path).",
        )
    try:
        return shlex.split(text.replace("\\\n", ""))
    except ValueError as error:
        raise UserDataError(ARGS, f"is not valid shell: {error}.") from None


def flags_of(words: Iterable[str], setting: str = ARGS) -> list[str]:
    """Joins each flag to its value, as `--name=value`."""
    flags: list[str] = []
    for word in words:
        if word.startswith("-"):
            flags.append(word)
        elif flags and "=" not in flags[-1]:
            flags[-1] += f"={word}"
        else:
            raise UserDataError(
                setting, f"has {word!r}, which is not a kubelet flag. Write --name=value."
            )
    return flags


def checked_flags(words: Iterable[str]) -> list[str]:
    flags = flags_of(words)
    for flag in flags:
        # Every OS joins the flags into one line, which its service manager splits again.
        if re.search(r"""[\s'"]""", flag):
            raise UserDataError(
                ARGS,
                f"has a space or a quote in {flag!r}, and the node would split the flag there.",
            )
        name, _, value = flag.partition("=")
        if name == MAX_PODS and not re.fullmatch(r"[0-9]+", value):
            raise UserDataError(ARGS, f"needs a whole number after {MAX_PODS}.")
    return flags


def values(flags: Iterable[str], name: str) -> list[str]:
    """The comma-separated items of every occurrence of a flag."""
    given = (flag.removeprefix(f"{name}=") for flag in flags if flag.startswith(f"{name}="))
    return [item for each in given for item in each.split(",") if item]


def merged_labels(boot: Boot, users: Mapping[str, str]) -> dict[str, str]:
    for key, value in users.items():
        if boot.labels.get(key, value) != value:
            raise UserDataError(
                "labels",
                f"gives {key} the value {boot.labels[key]!r}, "
                f"and the group's user data gives it {value!r}. Remove one of the two.",
            )
    return dict(sorted({**boot.labels, **users}.items()))


def taints_in_toml(table: Mapping[str, Any]) -> list[str]:
    """Bottlerocket gives each key one `value:Effect`, or a list of them."""
    return [f"{key}={each}" for key, given in table.items() for each in as_list(given)]


def split_taint(taint: str) -> tuple[str, str, str]:
    """The key, the value and the effect."""
    pair, _, effect = taint.rpartition(":")
    key, _, value = pair.partition("=")
    return key, value, effect


def merged_taints(boot: Boot, users: Iterable[str]) -> list[str]:
    """Taints as `key=value:Effect`. The API server refuses a node that repeats a key and effect."""
    found: dict[tuple[str, str], str] = {}
    for taint in (*map(str, boot.taints), *users):
        key, value, effect = split_taint(taint)
        if ":" not in taint or effect not in EKS_EFFECTS:
            raise UserDataError(
                "taints",
                f"cannot be merged with {taint!r} in the group's user data. "
                "End that taint with :NoSchedule, :PreferNoSchedule or :NoExecute.",
            )
        if found.setdefault((key, effect), value) != value:
            raise UserDataError(
                "taints",
                f"gives {key}:{effect} two values, together with the taints in the group's user "
                "data. Remove one of the two.",
            )
    return [f"{key}={value}:{effect}" for (key, effect), value in found.items()]


def labels_in(flags: Iterable[str]) -> dict[str, str]:
    return {key: value for key, _, value in (x.partition("=") for x in values(flags, LABELS))}


def merged(boot: Boot, users: Sequence[str]) -> list[str]:
    """Gives one flag for labels and one for taints, as a second taints flag cancels the first."""
    labels = [f"{key}={value}" for key, value in merged_labels(boot, labels_in(users)).items()]
    lists = {LABELS: labels, TAINTS: merged_taints(boot, values(users, TAINTS))}
    flags = [f"{name}={','.join(items)}" for name, items in lists.items() if items]
    if boot.max_pods and not values(users, MAX_PODS):
        flags.append(f"{MAX_PODS}={boot.max_pods}")
    return flags + [flag for flag in users if flag.partition("=")[0] not in lists]
