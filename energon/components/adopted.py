"""Applies `adopted` to every resource that the parts declare, and declares its extras.

This is the only place that knows an adopted resource's live identity. The parts declare a cluster
as Energon would create it, and a transformation adjusts each resource on its way to the engine.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

import pulumi

from energon import resource_types as types
from energon.components.foundation.kubernetes import FORCED, Kubernetes
from energon.components.part import ClusterContext, Part
from energon.config.adoption.aspects import PRIMARY_RULES
from energon.config.adoption.blocked_keys import as_snake
from energon.config.adoption.settings import EXTRAS, PART, PREFIX, Adopted, reference
from energon.config.cluster import ClusterConfig
from energon.config.framework.documents import present
from energon.config.framework.problems import Problem, advise
from energon.lookups.framework.engine import wait_for

# The provider takes either a name or a prefix for it, but not both.
_RIVALS = {"name": "name_prefix", "node_group_name": "node_group_name_prefix"}
# These use the extras' rights or names, so the extras are deleted after them.
_AFTER_THE_EXTRAS = (types.CLUSTER, "aws:iam/rolePolicyAttachment:RolePolicyAttachment")
_DRAINING = pulumi.CustomTimeouts(delete="60m")


class AdoptedResources(Part):
    KIND = PART

    def __init__(self, context: ClusterContext, config: ClusterConfig, adopted: Adopted) -> None:
        super().__init__(replace(context, transformations=[self._transform]), PREFIX)
        self._config, self._adopted = config, adopted
        self._seen: set[str] = set()
        self._omitted: list[pulumi.Resource] = []
        self._own_urn = wait_for(self.urn.future())
        self._extras: list[pulumi.Resource] = []
        for type_ in (each for each in EXTRAS if each.startswith("aws:")):
            self._extras += [self._in_aws(type_, *each) for each in self._extras_of(type_)]

    def _extras_of(self, type_: str) -> list[tuple[str, Mapping[str, Any]]]:
        entries = ((ref.partition("/"), inputs) for ref, inputs in self._adopted.extras.items())
        return [
            (name, inputs) for (kind, _, name), inputs in entries if kind == types.kind_of(type_)
        ]

    def _in_aws(self, type_: str, name: str, inputs: Mapping[str, Any]) -> pulumi.Resource:
        service = import_module(f"pulumi_aws.{type_.removeprefix('aws:').partition('/')[0]}")
        arguments = {
            as_snake(key): pulumi.Output.json_dumps(value)
            if isinstance(value, dict) and key != "tags"
            else value
            for key, value in inputs.items()
        }
        declare = getattr(service, types.kind_of(type_))
        return declare(self.child(name), **arguments, opts=self.options(self._extras))

    def declare_pools(
        self, kubernetes: Kubernetes, after: Sequence[pulumi.Resource]
    ) -> list[pulumi.Resource]:
        made: list[pulumi.Resource] = []
        for type_ in (each for each in EXTRAS if each.startswith("kubernetes:")):
            _, version, kind = type_.split(":")
            made += [
                kubernetes.custom_resource(
                    self,
                    version,
                    kind,
                    _metadata(name, inputs),
                    inputs.get("spec", {}),
                    [*after, *made],
                    custom_timeouts=_DRAINING,
                    # kubectl's annotation holds a copy of the user data, which may be secret.
                    additional_secret_outputs=["metadata"] * (kind == "EC2NodeClass"),
                )
                for name, inputs in self._extras_of(type_)
            ]
        return made

    def finish(self) -> list[Problem]:
        """Call this once every resource is declared. Returns advice about the entries that matched
        none. It is too late to refuse them, since the update has begun."""
        for resource in self._omitted:
            vars(resource)["id"] = pulumi.Output.from_input(None)
        adopted = self._adopted
        keys = {f"adopted.identities.{ref}": ref for ref in adopted.identities}
        for name, entry in adopted.kept.items():
            without = (ref for ref in entry.without if not re.fullmatch(PRIMARY_RULES, ref))
            refs = (*entry.live, *entry.inputs, *without)
            keys |= {f"adopted.kept.{name}.{ref}": ref for ref in refs}
        message = "names no resource of this cluster, so it has no effect. Remove it."
        return [advise(key, message) for key, ref in keys.items() if ref not in self._seen]

    def _transform(
        self, args: pulumi.ResourceTransformationArgs
    ) -> pulumi.ResourceTransformationResult | None:
        if not isinstance(args.resource, pulumi.CustomResource):
            return None
        ref = reference(args.type_, args.name, self.context.name)
        self._seen.add(ref)
        kept = self._adopted.kept.values()
        if any(ref in entry.without for entry in kept):
            # With `urn`, Pulumi reads that resource instead of registering this one. This part
            # has no outputs, so all of the resource's outputs are empty.
            self._omitted.append(args.resource)
            opts = pulumi.ResourceOptions(parent=args.opts.parent, urn=self._own_urn)
            return pulumi.ResourceTransformationResult(dict.fromkeys(args.props), opts)

        props, more = dict(args.props), pulumi.ResourceOptions()
        overrides = [self._adopted.identities, *(entry.inputs for entry in kept)]
        for key, value in (item for each in overrides for item in each.get(ref, {}).items()):
            key = as_snake(key)
            props[key] = _with_tags(props.get(key), value) if key == "tags" else value
            if _RIVALS.get(key) in props:
                props[_RIVALS[key]] = None
            if key in _RIVALS and args.type_ in (types.NODE_GROUP, types.SCALING_GROUP):
                # Pulumi would otherwise delete a named group's nodes before it starts new ones.
                more.delete_before_replace = False
        more.ignore_changes = [key for entry in kept for key in entry.live.get(ref, ())]
        if args.type_ == types.HELM_RELEASE:
            # In another namespace, the new release would claim the old one's cluster-wide objects.
            more.delete_before_replace = True
        if args.type_ == types.HELM_RELEASE and "values" in more.ignore_changes:
            more.ignore_changes.remove("values")
            props["values"] = self._users_values(ref)
        if args.type_ in _AFTER_THE_EXTRAS and args.opts.parent is not self:
            more.depends_on = list(self._extras)
        # A part that ignored the whole of such a property would get the import's inputs for it.
        pinned = {key for entry in kept for key in entry.inputs.get(ref, ())}
        pinned |= {key.partition(".")[0] for key in more.ignore_changes if "." in key}
        opts = args.opts.merge(more)
        opts.ignore_changes = [key for key in opts.ignore_changes or () if key not in pinned]
        return pulumi.ResourceTransformationResult(props, opts)

    def _users_values(self, ref: str) -> Mapping[str, Any]:
        rows = (row for row in self._config.controllers if ref.endswith(f"/{row.chart}"))
        return next((row.users_values(self._config) for row in rows), {})


def _metadata(name: str, inputs: Mapping[str, Any]) -> dict[str, Any]:
    # The tool that applied the object still owns its fields, and would block an edit.
    annotations = {**inputs.get("annotations", {}), **FORCED}
    return present({"name": name, "labels": inputs.get("labels"), "annotations": annotations})


def _with_tags(ours: Any, live: Any) -> Any:
    """An Auto Scaling group has a list of tags, and every other resource a mapping."""
    if isinstance(live, list):
        taken = {tag["key"] for tag in live}
        return [*(tag for tag in ours or [] if tag["key"] not in taken), *live]
    return {**(ours or {}), **live}
