"""Writes the change report's sentences, which say what each step does to the cluster."""

import re
from collections.abc import Collection

from pydantic.alias_generators import to_camel

from energon import resource_types as types
from energon.automation.causes import because, causes_of
from energon.automation.irreplaceable import IRREPLACEABLE
from energon.automation.steps import Step
from energon.config.framework.documents import value_at

_VERSIONED = {types.ADDON: ("add-on", "addonVersion"), types.HELM_RELEASE: ("chart", "version")}
_WHEN_DELETED = {
    types.IDENTITY_PROVIDER: {
        "replace": "Its users cannot use Kubernetes until the new one is active.",
        "delete": "Its users can no longer use Kubernetes.",
    },
    types.CAPABILITY: {
        "replace": "What it made stays, but is not managed until the new one is active.",
        "delete": "What it made stays, but is no longer managed.",
    },
}
_TEAM_NOUNS = {
    "Namespace": "namespace",
    "NamespacePatch": "Pod Security level",
    "ResourceQuota": "quota",
    "LimitRange": "container defaults",
    "AppProject": "Argo CD project",
}
_OVERRIDES = "mixedInstancesPolicy.launchTemplate.overrides"
_USES_TEMPLATE = ("launchTemplate", "mixedInstancesPolicy.launchTemplate")


class Consequences:
    """Holds all the steps, because one can cause another: a launch template rolls its group."""

    def __init__(self, steps: list[Step], lost: Collection[str] = ()) -> None:
        """`lost` holds the URNs whose data the program says this update would delete."""
        self._lost = lost
        self._templates = {step.name: step for step in steps if step.type == types.LAUNCH_TEMPLATE}
        clusters = [step.name for step in steps if step.type == types.COMPONENT]
        self._clusters = sorted(clusters, key=len, reverse=True)
        self.has_several_clusters = len(clusters) > 1

    def of(self, step: Step) -> str | None:
        """A sentence about the step, or None if the step is routine."""
        sentence = self._sentence(step)
        if sentence and step.action == "delete" and step.is_retained:
            return f"Removes {step.kind} {step.name} from the stack, but retains it."
        return sentence

    def _sentence(self, step: Step) -> str | None:
        is_retagged = step.action == "update" and set(causes_of(step)) == {"its tags"}
        if is_retagged and (step.type in IRREPLACEABLE or step.type in _VERSIONED):
            return None
        if step.type in IRREPLACEABLE:
            return self._irreplaceable(step)
        if step.type == types.LOG_GROUP:
            return self._log_group(step)
        if step.type == types.BACKUP_POLICY and step.is_energons:
            return self._backups(step)
        if step.type == types.APPLICATION:
            return self._application(step)
        if step.type in _WHEN_DELETED and not is_retagged:
            return self._feature(step)
        if step.is_energons and (step.type == types.APP_PROJECT or ":Teams$" in step.urn):
            return self._team(step)
        if step.type == types.NODE_GROUP or (step.type == types.SCALING_GROUP and step.is_energons):
            return self._group(step)
        if step.type.startswith("kubernetes:karpenter."):
            return self._pool(step)
        if step.kind == "DaemonSetPatch" and step.is_energons and step.action != "create":
            return f"Restarts the pods of {self._short_name(step)}, for proxy or ca_certificates."
        if step.type in _VERSIONED:
            noun, version = _VERSIONED[step.type]
            subject = f"the {noun} {self._short_name(step)}"
            if step.action == "update" and step.touches(version):
                return f"Moves {subject}{_from_to(step, version)}."
            return _plainly(step, subject)
        return None

    def _irreplaceable(self, step: Step) -> str:
        noun = IRREPLACEABLE[step.type]
        is_sole = step.is_energons and step.type in (types.CLUSTER, types.FILE_SYSTEM)
        subject = f"the {noun}{self._where(step)}" if is_sole else f"the {noun} {step.name}"
        if step.type == types.CLUSTER and step.action == "update" and step.touches("version"):
            old, new = (_minor(each.get("version")) for each in (step.old, step.new))
            verb = "Rolls back" if 0 < new < old else "Upgrades"
            upgrade = f"{verb} the control plane{self._where(step)}{_from_to(step, 'version')}"
            return upgrade + because(causes_of(step))
        return _plainly(step, subject)

    def _backups(self, step: Step) -> str | None:
        status = (
            "DISABLED" if step.action == "delete" else value_at(step.new, "backupPolicy", "status")
        )
        if status not in ("ENABLED", "DISABLED"):
            return None
        way = "on" if status == "ENABLED" else "off"
        return f"Turns {way} the file system's backups{self._where(step)}."

    def _log_group(self, step: Step) -> str | None:
        group = f"the log group {self._short_name(step)}"
        if step.action in ("replace", "delete"):
            return _plainly(step, f"{group} and all its logs")
        if step.action != "update" or not step.touches("retentionInDays"):
            return None
        old, new = (inputs.get("retentionInDays") or 0 for inputs in (step.old, step.new))
        if not new:
            return f"Keeps the logs of {group} for ever."
        if not isinstance(new, int):
            return f"Changes how long {group} keeps its logs."
        deletes = ", and deletes older logs" if isinstance(old, int) and not 0 < old < new else ""
        return f"Keeps the logs of {group} for {new} day{'s' * (new > 1)}{deletes}."

    def _application(self, step: Step) -> str | None:
        application = f"the Argo CD application {self._short_name(step)}"
        if step.action == "delete" and step.is_energons and step.urn not in self._lost:
            return f"Removes {application}. Its workloads stay, under the application's new name."
        if step.action in ("replace", "delete"):
            return f"{step.action.title()}s {application} and all that it deployed."
        if step.action == "update" and step.touches("spec.destination"):
            prunes = value_at(step.new, "spec", "syncPolicy", "automated", "prune")
            fate = "deletes" if prunes else "leaves"
            return f"Moves {application} to another namespace, and {fate} its old objects."
        if step.action == "update" and step.urn in self._lost:
            return (
                f"{_plainly(step, application)} Argo CD deletes the objects that its source lacks."
            )
        return _plainly(step, application) if step.touches("spec") else None

    def _feature(self, step: Step) -> str:
        if step.type == types.CAPABILITY:
            subject = f"the capability {self._short_name(step)}"
        else:
            subject = f"the identity provider{self._where(step)}"
        effect = _WHEN_DELETED[step.type].get(step.action)
        return " ".join(filter(None, [_plainly(step, subject), effect]))

    def _team(self, step: Step) -> str | None:
        team = f"the team {self._short_name(step)}"
        if step.action in ("replace", "delete") and step.type == types.NAMESPACE:
            return f"{step.action.title()}s the namespace of {team} and all that it holds."
        if step.action == "delete" and step.kind == "NamespacePatch":
            return f"Removes the Pod Security level of {team}. Its adopted namespace stays."
        return _plainly(step, f"the {_TEAM_NOUNS[step.kind]} of {team}")

    def _group(self, step: Step) -> str:
        name = types.group_in(step.name, self.cluster_of(step)) if step.is_energons else step.name
        group = f"group {name}{self._where(step)}"
        if step.action == "replace":
            return f"Replaces {group} and all its nodes{because(self._group_causes(step))}"
        if step.action == "delete":
            return f"Deletes {group} and all its nodes."
        if step.type == types.NODE_GROUP:
            rolling, rolls = ["launchTemplate", "version", "releaseVersion"], True
        else:
            refresh = step.new.get("instanceRefresh") or {}
            triggers = [to_camel(each) for each in value_at(refresh, "triggers") or []]
            rolling = ["launchTemplate", "mixedInstancesPolicy"]
            rolling += [*triggers, *(f"{each}s" for each in triggers)]
            rolls = bool(refresh)
        if step.action != "update" or not step.touches(*rolling):
            return _plainly(step, group)
        why = because(self._group_causes(step, *rolling))
        if rolls:
            return f"Rolls the nodes of {group}{why}"
        return f"Changes only future nodes of {group}{why} Its instance_refresh is off."

    def _group_causes(self, step: Step, *only: str) -> list[str]:
        causes = causes_of(step, *only)
        template = self._templates.get(step.name)
        if not (template and step.touches(*_USES_TEMPLATE) and causes_of(template)):
            return causes
        vague = {"its launch template"}
        if not step.touches("mixedInstancesPolicy.instancesDistribution", _OVERRIDES):
            vague.add("its mixed instances policy")
        return [cause for cause in causes if cause not in vague] + causes_of(template)

    def _pool(self, step: Step) -> str | None:
        pool = f"Karpenter pool {self._short_name(step)}"
        if step.kind == "NodePool" and step.action in ("replace", "delete"):
            return _plainly(step, f"{pool} and all its nodes")
        # Karpenter compares a node with all of its EC2NodeClass, but only its NodePool's template.
        drifting = "spec.template" if step.kind == "NodePool" else "spec"
        if step.action != "update" or not step.touches(drifting):
            return _plainly(step, pool) if step.kind == "NodePool" else None
        causes = causes_of(step, drifting)
        only_some = set(causes) <= {"its requirements", "its subnets", "its capacity reservations"}
        which = " that no longer fit" if only_some else ""
        return f"Replaces the nodes of {pool}{which}{because(causes)}"

    def cluster_of(self, step: Step) -> str:
        owners = (name for name in self._clusters if f"{step.name}-".startswith(f"{name}-"))
        return next(owners, "")

    def _where(self, step: Step) -> str:
        """Names the step's cluster, if the program has several clusters."""
        is_ambiguous = self.has_several_clusters and step.is_energons
        return f" of {self.cluster_of(step)}" if is_ambiguous else ""

    def _short_name(self, step: Step) -> str:
        return step.name.rpartition("/")[2] + self._where(step) if step.is_energons else step.name


def _plainly(step: Step, subject: str) -> str:
    manner = " in place" if step.action == "update" else ""
    return f"{step.action.title()}s {subject}{manner}{because(causes_of(step))}"


def _minor(version: object) -> int:
    """Zero for a Kubernetes version that is secret or not known yet."""
    found = re.fullmatch(r"1\.(\d+)", str(version))
    return int(found[1]) if found else 0


def _from_to(step: Step, version: str) -> str:
    """Leaves out the version numbers if either is secret or not known yet."""
    old, new = (str(inputs.get(version)) for inputs in (step.old, step.new))
    known = all(re.fullmatch(r"v?\d+\.[\w.+-]+", each) for each in (old, new))
    return f" from {old} to {new}" if known else " to another version"
