"""The images, subnets and add-on versions that earlier runs chose for a cluster.

A choice stays until its selector changes. The selector is the config values that led to the choice.
If the SSM parameter that stores the choices is gone, they are recovered from the stack's state.
"""

import json
import re
from collections.abc import Awaitable, Mapping

from energon.config.compute.ami_types import AmiType
from energon.config.foundation.naming import digest
from energon.config.foundation.versions import numbers_in
from energon.lookups.framework.state import State
from energon.resource_types import ADDON, LAUNCH_TEMPLATE, NODE_CLASS, NODE_GROUP, ROLE

# The end of a stock image's name: v20260101, v1.50.0-0123abcd or 2026.01.14.
_BUILD = re.compile(r"(v\d[\w.-]*|\d{4}\.\d\d\.\d\d)$")


class Choices:
    def __init__(
        self, stored: Awaitable[Mapping[str, str] | None], state: Awaitable[State]
    ) -> None:
        self._stored = stored
        self.state_to_recover_from = state
        """Empty, unless the cluster is running and has lost its parameter."""
        self.to_store: dict[str, str] = {}

    async def recall(self, kind: str, *selector: object) -> str | None:
        if (stored := await self._stored) is None:
            return _recovered(await self.state_to_recover_from, kind, selector)
        return stored.get(_name(kind, selector))

    async def are_not_stored(self) -> bool:
        return await self._stored is None

    def keep(self, choice: str, kind: str, *selector: object) -> None:
        self.to_store[_name(kind, selector)] = choice


def as_stored(choices: Mapping[str, str]) -> str:
    return json.dumps(choices, sort_keys=True, separators=(",", ":"))


def _name(kind: str, selector: tuple[object, ...]) -> str:
    """These names are stored in users' accounts, so a change to a selector loses its choice."""
    return f"{kind}-{digest(*selector)}"


def _recovered(state: State, kind: str, selector: tuple[object, ...]) -> str | None:
    """Recovers the choices that the state shows without any further lookup."""
    cluster = state.cluster_outputs
    match kind, selector:
        case "addon", (name, version, _) if version == cluster.get("version"):
            addons = (each.outputs for each in state.of_type(ADDON))
            return next((a.get("addonVersion") for a in addons if a["addonName"] == name), None)
        case "subnets", (vpc_id, subnet_class, _) if vpc_id == state.outputs.get("vpc_id"):
            return " ".join(sorted(state.outputs[f"{subnet_class}_subnet_ids"]))
        case "role-path", ():
            # An adopted role has its own description, and may have any path.
            roles = (each.outputs for each in state.of_type(ROLE))
            ours = (r for r in roles if "of the EKS cluster" in (r.get("description") or ""))
            return next((role["path"] for role in ours), None)
    return None


def images_in_use(state: State) -> list[str]:
    ids = {each.outputs.get("imageId") for each in state.of_type(LAUNCH_TEMPLATE)}
    for node_class in state.of_type(NODE_CLASS):
        ids |= {term.get("id") for term in node_class.outputs["spec"]["amiSelectorTerms"]}
    return sorted(filter(None, ids))


def any_build_of(stock_image_name: str) -> str:
    """An EC2 name filter that matches every build of a stock image."""
    return _BUILD.sub("*", stock_image_name)


def release_in_use(state: State, ami_type: AmiType, version: str) -> str:
    """The release of the managed groups whose image EKS chooses. Their templates name no image.

    If they differ, it is the oldest, because a group that is ahead of the choice is not rolled.
    """
    groups = (each.outputs for each in state.of_type(NODE_GROUP))
    same = (g for g in groups if (g.get("amiType"), g.get("version")) == (ami_type.name, version))
    releases = filter(None, (group.get("releaseVersion") for group in same))
    return min(releases, key=numbers_in, default="")
