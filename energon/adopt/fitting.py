"""Works out the key `adopted`: whatever the first update would change, it keeps as it is.

The judge is the engine's own preview, so the result holds for the provider that the user has.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from energon import resource_types as types
from energon.adopt.findings import Findings, Note, given
from energon.automation.resources import revealed
from energon.automation.sole_writer import Entries
from energon.automation.steps import Step
from energon.config.adoption.aspects import OTHER_SETTINGS, aspect_of
from energon.config.adoption.blocked_keys import blocked_keys
from energon.config.adoption.settings import PREFIX, reference
from energon.config.resolved import ResolvedConfig

# For each kind, the properties that name a resource, and whose change would replace it.
_IDENTITIES = {
    "Role": "name path",
    "InstanceProfile": "name path",
    "SecurityGroup": "name description",
    "EventTarget": "targetId",
    "Bucket": "bucket",
    **dict.fromkeys(("LaunchTemplate", "Alias", "Queue", "EventRule"), "name"),
}
_GROUP_NAMES = {"NodeGroup": "nodeGroupName", "Group": "name"}
_HARMLESS_CREATES = {
    "Parameter",
    "Tag",
    "Provider",
    "SecurityGroupIngressRule",
    "SecurityGroupEgressRule",
    "Alias",
}
"""Energon's records and tags, and the rules between the cluster's own groups that it relies on."""
# AWS does not store these. They only tell the provider how to update or delete a resource.
_OF_THE_PROVIDER = (
    "forceDetachPolicies revokeRulesOnDelete forceDestroy forceDelete forceDeleteWarmPool "
    "resolveConflictsOnCreate resolveConflictsOnUpdate preserve deletionWindowInDays "
    "bypassPolicyLockoutSafetyCheck waitForCapacityTimeout ignoreFailedScalingActivities "
    "skipDestroy region"
)
_ADDITIVE = {"tags", "tagsAll"}
_OF_A_RELEASE = {"name", "namespace", "version", "values"}


class Fitting:
    def __init__(self, found: Findings, component: str, imported: Entries) -> None:
        self._found, self._component = found, component
        self._subjects = dict.fromkeys(found.live)
        self._inputs = dict(found.inputs)
        self._identities: dict[str, Any] = {}
        self._live_tags: dict[str, Any] = {}
        for entry in (each for each in imported if each.get("id")):
            ref = reference(entry["type"], types.name_in(entry["urn"]), component)
            if not ref.partition("/")[2].startswith(f"{PREFIX}/"):
                self._identify(ref, entry["type"], revealed(entry.get("outputs", {})))

    def _identify(self, ref: str, type_: str, outputs: Mapping[str, Any]) -> None:
        kind, keys = types.kind_of(type_), self._found.keys
        identity = {key: outputs.get(key) for key in _IDENTITIES.get(kind, "").split()}
        if ref == "Role/cluster" or ref.startswith("Role/fargate-"):
            del identity["name"]  # The config has a key for it.
        if identity.get("path") == keys.get("iam_role_path", "/"):
            del identity["path"]
        if type_ == types.HELM_RELEASE:
            identity["name"] = outputs["name"]
            if ref.endswith("-crd"):  # Replacing it would delete every pool.
                identity["namespace"] = outputs["namespace"]
        if key := _GROUP_NAMES.get(kind):
            # With a prefix, a group's replacement gets a name of its own.
            key = f"{key}Prefix" if outputs.get(f"{key}Prefix") else key
            is_stock = kind == "NodeGroup" and outputs.get("amiType") != "CUSTOM"
            if not (is_stock and f"{ref}-" == f"NodeGroup/nodes-{outputs[key]}"):  # As Energon's.
                self._inputs[ref, key] = outputs[key]
        if type_.startswith("aws:"):
            self._live_tags[ref] = outputs.get("tags") or {}
        if identity := given(identity):
            self._identities[ref] = identity

    def _keep_tags(self, step: Step, ref: str) -> bool:
        """Gives the resource's identity each tag that the step would remove or change. The others
        come from the config's keys, where an edit can reach them."""
        live, ours = (_by_key(each) for each in (self._live_tags.get(ref), step.new.get("tags")))
        held = _by_key(self._identities.get(ref, {}).get("tags"))
        lost = {k: v for k, v in live.items() if ours.get(k) != v and not k.startswith("aws:")}
        if lost.keys() <= held.keys():
            return False
        tags = dict(sorted((held | lost).items()))
        is_list = isinstance(self._live_tags[ref], list)
        self._identities.setdefault(ref, {})["tags"] = [*tags.values()] if is_list else tags
        return True

    def keep(self, steps: Iterable[Step]) -> tuple[bool, list[Note]]:
        """Keeps what the steps would change. Returns whether that added anything, and the changes
        that nothing can prevent."""
        before, has_new_tags, faults = len(self._subjects), False, []
        for step in steps:
            ref = reference(step.type, step.name, self._component)
            has_new_tags |= self._keep_tags(step, ref)
            for key in self._disturbed(step, ref):
                known = aspect_of(ref, key)
                # Energon's own value for it comes from a key, which should have described it.
                is_described = (
                    known and known[0] is OTHER_SETTINGS and step.new.get(key) is not None
                )
                if (
                    step.action == "delete"
                    or not known
                    or is_described
                    or (ref, key) in self._subjects
                ):
                    faults.append(Note(ref, _fault(step, key)))
                else:
                    self._subjects[ref, key] = None
        return has_new_tags or len(self._subjects) > before, faults

    def _disturbed(self, step: Step, ref: str) -> list[str]:
        """The properties whose change matters, or "" if the resource's coming or going does."""
        if step.action == "create":
            parent = types.types_in(step.urn).split("$")[-2]
            is_lone_rule = "Rule" in step.kind and not parent.endswith(":SecurityGroups")
            is_harmless = step.kind in _HARMLESS_CREATES or step.type.startswith("pulumi:")
            return (
                [] if is_harmless and not (is_lone_rule or ref in self._found.if_created) else [""]
            )
        if step.action == "delete":
            return [""]
        changed = set(step.properties)
        # Where one field of a property is kept, the whole property cannot be.
        for whole in {k.partition(".")[0] for r, k in self._subjects if r == ref and "." in k}:
            fields = {path.partition("[")[0] for path in step.paths if path.startswith(f"{whole}.")}
            changed = changed - {whole} | fields if fields else changed
        if step.action == "replace":
            return sorted(changed) or [""]
        if step.type == types.HELM_RELEASE:
            # An import cannot tell where the chart came from, so Helm upgrades it to itself.
            return sorted(changed & _OF_A_RELEASE)
        if step.type.startswith("pulumi:") or (
            step.type.startswith("kubernetes:") and PREFIX in ref
        ):
            return []
        if step.type.startswith("aws:vpc/"):
            # An import leaves out an ICMP type or code of -1, which stands for all.
            changed -= {key for key in ("fromPort", "toPort") if step.new.get(key) == -1}
        if step.type == types.LAUNCH_TEMPLATE:
            # The provider expects a new version after any change, even of a tag.
            return sorted(changed - {"region"})
        return sorted(changed - _ADDITIVE - set(_OF_THE_PROVIDER.split()))

    def keys(self) -> dict[str, Any]:
        """The whole config."""
        kept: dict[str, Any] = defaultdict(lambda: {"live": {}, "inputs": {}, "without": []})
        for ref, key in sorted([*self._subjects, *self._inputs]):
            entry = kept[self._entry_of(ref, key)]
            if (ref, key) in self._inputs:
                entry["inputs"].setdefault(ref, {})[key] = self._inputs[ref, key]
            elif key:
                entry["live"].setdefault(ref, []).append(key)
            else:
                entry["without"].append(ref)
        kept = {name: given(entry) for name, entry in sorted(kept.items())}
        identities = dict(sorted(self._identities.items()))
        adopted = given({"identities": identities, "extras": self._found.extras}) | {"kept": kept}
        keys = self._found.keys | {"adopted": adopted}
        config = ResolvedConfig.model_validate(keys)  # This class applies no rules.
        for name, entry in config.adopted.kept.items() if config.adopted else ():
            kept[name] |= given({"keys_at_adoption": blocked_keys(config, entry)})
        return keys

    def _entry_of(self, ref: str, key: str) -> str:
        _, name = aspect_of(ref, key) or (None, "")
        # A group that gets its first template of Energon's is replaced, and so needs a new name.
        template = (f"LaunchTemplate/{ref.partition('/')[2]}", "")
        is_joined = name.endswith("-name") and ref.startswith("NodeGroup/")
        return self._entry_of(*template) if is_joined and template in self._subjects else name


def _by_key(tags: Any) -> dict[str, Any]:
    """An Auto Scaling group has a list of tags. A preview gives secret or unknown tags as text."""
    if isinstance(tags, list):
        return {each["key"]: each for each in tags}
    return tags if isinstance(tags, dict) else {}


def _fault(step: Step, key: str) -> str:
    if not key:
        return f"the first update would {step.action} it"
    return f"the config cannot give its {key}, so the first update would {step.action} it"
