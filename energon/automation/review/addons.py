"""Readers of the add-ons' settings that decide what is logged, and which pods may be reached."""

import json
from collections.abc import Iterator

from energon import resource_types as types
from energon.automation.review.facts import (
    Fact,
    Reader,
    Side,
    Topic,
    as_words,
    split,
    switch,
    unshown,
)
from energon.config.platform.addon_kinds import OBSERVABILITY, VPC_CNI
from energon.masking import at, known


def _switch(topic: Topic, what: str, addon: str, path: str, default: bool) -> Reader:
    def read(side: Side) -> Iterator[Fact]:
        text = known(side["configurationValues"]) or "{}"
        try:
            value = at(json.loads(text), *split(path))
        except ValueError:  # EKS takes YAML too, but Energon writes JSON.
            yield from unshown(text, "the settings of the add-on {}", addon)
            return
        yield from switch(default if value is None else as_words(value) == "true", what)

    paths = ("configurationValues",)
    return Reader(topic, what, paths, read, applies=lambda side: side["addonName"] == addon)


READERS = {
    types.ADDON: [
        _switch("records", "the container logs", OBSERVABILITY, "containerLogs.enabled", True),
        _switch(
            "network", "the enforcement of network policies", VPC_CNI, "enableNetworkPolicy", False
        ),
    ]
}
