"""Checks each resource's tags after `tags`, its own tags and the standard tags are merged."""

from collections.abc import Iterator, Mapping

from energon.config.foundation.tags import MOST_TAGS
from energon.config.framework.model import rule
from energon.config.framework.problems import Problems, refuse
from energon.config.resolved import ResolvedConfig

Layers = Mapping[str, Mapping[str, str]]

# Room for `Name` and the other tags that Energon, EKS or a controller adds to the standard ones.
_ADDED = 4
_ADDED_TO_NODES = 9
_MAPS = ("addons", "eks_access_entries", "fargate_profiles", "capabilities", "identity_providers")


def _layers_by_resource(config: ResolvedConfig) -> Iterator[tuple[Layers, int]]:
    """For each kind of resource: its own tag maps by config key, and the room for added tags."""
    yield {}, _ADDED_TO_NODES
    for key in type(config).model_fields:
        if key.endswith("_tags") and isinstance(vars(config).get(key), dict):
            is_nodes = key in ("eks_node_tags", "karpenter_tags")
            yield {key: getattr(config, key)}, _ADDED_TO_NODES if is_nodes else _ADDED
    yield {key: getattr(config, key) for key in ("pod_identity_tags", "karpenter_tags")}, 0
    for group in config.node_groups:
        layers = {group.key("tags"): group.settings.tags, "eks_node_tags": config.eks_node_tags}
        yield layers, _ADDED_TO_NODES
    for pool in config.pools:
        layers = {"karpenter_tags": config.karpenter_tags, pool.key("tags"): pool.settings.tags}
        yield layers, _ADDED_TO_NODES
    for key in _MAPS:
        for name, entry in getattr(config, key).items():
            yield {f"{key}.{name}.tags": entry.tags}, 0
    yield {"hybrid_node_role.tags": config.hybrid_node_role.tags}, 0


@rule
def _tag_problems(config: ResolvedConfig) -> Problems:
    for own, room in _layers_by_resource(config):
        layers = {"tags": config.tags} | {key: tags for key, tags in own.items() if tags}
        spellings = {name.lower(): name for name in config.standard_tags}
        for key, tags in layers.items():
            for name in tags:
                if (other := spellings.setdefault(name.lower(), name)) != name:
                    message = f"differs from the tag {other} only in case, which IAM refuses."
                    yield refuse(f"{key}.{name}", f"{message} Rename or remove it.")
        if (excess := len(spellings) + room - MOST_TAGS) > 0:
            yield refuse(
                list(layers)[-1],
                f"puts a resource {excess} over AWS's {MOST_TAGS} tags, counting "
                f"{' and '.join(layers)} and the tags that Energon and AWS add. Remove {excess}.",
            )
