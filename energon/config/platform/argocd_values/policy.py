"""Reads Argo CD's policy lines as Argo CD does, and finds the rules that can never apply.

The facts come from Argo CD 3.4: `util/rbac`, its built-in policy and the checks in `server/`.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase

from energon.config.framework.problems import Problem, Problems, advise, listed, refuse, warn
from energon.white_space import SPACE

BUILT_IN = ("role:admin", "role:readonly", "admin")

_EDITS = ("get", "create", "update", "delete")
# An action that ends in a slash is followed by the path of a Kubernetes object.
_ACTIONS = {
    "accounts": ("get", "update"),
    "applications": (*_EDITS, "sync", "override", "action/", "update/", "delete/"),
    "applicationsets": _EDITS,
    "certificates": ("get", "create", "delete"),
    "clusters": _EDITS,
    "exec": ("create",),
    "extensions": ("invoke",),
    "gpgkeys": ("get", "create", "delete"),
    "logs": ("get",),
    "projects": _EDITS,
    "repositories": _EDITS,
    "write-repositories": _EDITS,
}
_PATHS = {"action/": "GROUP/KIND/NAME"} | dict.fromkeys(
    ("update/", "delete/"), "GROUP/KIND/NAMESPACE/NAME"
)
_IN_A_PROJECT = ("applications", "applicationsets", "logs", "exec")
_PLAIN_NAMES = ("accounts", "extensions", "projects")
_NAMELESS = ("certificates", "gpgkeys")
_FORMS = {"p": "p, SUBJECT, RESOURCE, ACTION, OBJECT, EFFECT", "g": "g, SUBJECT, ROLE"}

# A field of Go's CSV. Python's `csv` accepts stray quotes, and skips no tab before a field.
_FIELD = rf'[{SPACE}]*+(?:"((?:[^"]|"")*+)"|([^",]*+))(,|\Z)'


@dataclass(frozen=True)
class Line:
    key: str
    number: int | None
    """None for a line that Energon writes."""
    fields: list[str]
    """Empty if the line is not valid CSV."""

    @property
    def where(self) -> str:
        return f"on line {self.number} " if self.number else ""

    @property
    def fault(self) -> str | None:
        """Why Argo CD cannot load the line."""
        if not self.fields:
            return 'It has a stray or unclosed quote. Quote a whole field, and write " in it as "".'
        if not (form := _FORMS.get(self.fields[0])):
            return "A line must start with a lower-case p or g and a comma, or with #."
        if len(self.fields) != (wanted := form.count(",") + 1):
            return (
                f"It has {len(self.fields)} fields instead of {wanted}. Write `{form}`, with one "
                "rule on each line and double quotes around a field that contains a comma."
            )
        return None


def read(key: str, text: str) -> Iterator[Line]:
    for number, raw in enumerate(text.split("\n"), 1):
        if (line := raw.strip(SPACE)) and not line.startswith("#"):
            yield Line(key, number, _fields(line))


def _fields(line: str) -> list[str]:
    fields, position, pattern = [], 0, re.compile(_FIELD)
    while found := pattern.match(line, position):
        quoted, bare, comma = found.groups()
        fields.append(bare if quoted is None else quoted.replace('""', '"'))
        if not comma:
            return fields
        position = found.end()
    return []


def load_problems(lines: Iterable[Line]) -> Problems:
    for line in lines:
        if line.fault:
            yield refuse(
                line.key,
                f"has a rule {line.where}that Argo CD cannot load, so its server would stop "
                f"working. {line.fault}",
            )


@dataclass(frozen=True)
class Policy:
    subjects: Collection[str]
    """The names that some line gives rights or a role to."""
    holders: Collection[str]
    """The subjects whose own `p` lines can apply."""
    with_rules: Collection[str]
    is_regex: bool
    is_complete: bool
    """False if some lines are unknown, and so may define or assign any role."""
    is_pinned: bool
    """Whether Argo CD has the version whose resources and actions are listed here."""

    def defines(self, role: str) -> bool:
        is_elsewhere = role in BUILT_IN or role.startswith("proj:") or not self.is_complete
        return is_elsewhere or role in self.subjects

    def problem(self, line: Line) -> Problem | None:
        """The first reason why a line that loads does not do what it says."""
        kind, subject, *rest = line.fields
        if not subject:
            return warn(
                line.key,
                f"has a rule {line.where}with an empty subject, which Argo CD applies to every "
                "user. Name a user, group or role, or use policy.default.",
            )
        if any(field != field.rstrip(SPACE) for field in line.fields):
            return _idle(line, "Argo CD keeps a space before a comma as part of the field.")
        if subject == "*":
            return _idle(line, "A subject cannot be a pattern. For all users, use policy.default.")
        if kind == "g":
            return self._role_problem(line, subject, *rest)
        return self._rule_problem(line, *rest) or self._holder_problem(line, subject)

    def sync_problems(self, lines: Iterable[Line]) -> Problems:
        """For a policy that gives nobody role:readonly. A project's role may still allow `get`."""
        rules = [line for line in lines if line.fields[0] == "p" and line.fields[5] == "allow"]
        if not any(self._covers(line, "applications", "get") for line in rules):
            reason = "Argo CD lets a user sync only an application that the user may `get`."
            for line in rules:
                if line.fields[2:4] == ["applications", "sync"]:
                    yield _idle(line, f"{reason} Add a rule for that action.", is_sure=False)

    def _covers(self, line: Line, *request: str) -> bool:
        pairs = zip(request, map(self._globs, line.fields[2:]), strict=False)
        return all(any(fnmatchcase(word, each) for each in globs) for word, globs in pairs)

    def _role_problem(self, line: Line, subject: str, role: str) -> Problem | None:
        # A group's own `p` lines count only if it has some role, so any role has that effect.
        if self.defines(role) or subject in self.with_rules:
            return None
        if self.defines(f"role:{role}"):
            return _idle(line, "The role's name lacks its prefix. Write `role:` before it.")
        reason = "No line defines its role. Use role:admin, role:readonly or a `p` line's subject."
        # Any other name may be a group that a project's role lists.
        return _idle(line, reason, is_sure=role.startswith("role:") or not role)

    def _holder_problem(self, line: Line, subject: str) -> Problem | None:
        if subject in (*BUILT_IN, *self.holders) or subject.startswith("proj:"):
            return None
        reason = (
            "Nobody has its role. Give the role to a group with a `g` line."
            if subject.startswith("role:")
            else "If its subject is a group or an email address, Argo CD ignores the rule until a "
            "`g` line gives that subject a role."
        )
        return _idle(line, reason, is_sure=False) if self.is_complete else None

    def _rule_problem(self, line: Line, *fields: str) -> Problem | None:
        *patterns, effect = fields
        if effect not in ("allow", "deny"):
            return _idle(line, "The effect must be allow or deny, with no comment after it.")
        if self.is_regex and any(each.startswith("*") for each in patterns):
            return _idle(line, "policy.matchMode is regex, so write .* instead of a leading *.")
        resources, actions, objects = map(self._globs, patterns)
        named = [name for name in _ACTIONS if any(fnmatchcase(name, each) for each in resources)]
        if not named:
            return _idle(line, f"The resource must be one of {listed(_ACTIONS)}.", self.is_pinned)
        usable = [
            name
            for name in named
            if any(_is_action(each, action) for each in actions for action in _ACTIONS[name])
        ]
        if not usable:
            known = {each + _PATHS.get(each, ""): 0 for name in named for each in _ACTIONS[name]}
            reason = f"The action for that resource must be one of {listed(known)}."
            return _idle(line, reason, self.is_pinned)
        faults = [_object_fault(name, each) for name in usable for each in objects]
        return _idle(line, faults[0]) if all(faults) else None

    def _globs(self, pattern: str) -> list[str]:
        """Globs whose only wildcard is `*`, and which match at least all that `pattern` does."""
        if self.is_regex:
            return [f"*{pattern}*" if re.fullmatch(r"[\w/-]*", pattern) else "*"]
        parts = re.fullmatch(r"([^{[\\]*)\{([^{}[\\]*)\}(.*)", pattern)
        choices = [parts[1] + each + parts[3] for each in parts[2].split(",")] if parts else []
        return [re.sub(r"(?s)[?[{\\].*", "*", each) for each in choices or [pattern]]


def _is_action(glob: str, action: str) -> bool:
    if action not in _PATHS:
        return fnmatchcase(action, glob)
    start, star, _ = glob.partition("*")
    if star:
        return start.startswith(action) or action.startswith(start)
    return glob.startswith(action) and glob.count("/") > _PATHS[action].count("/")


def _object_fault(resource: str, glob: str) -> str:
    if resource in _IN_A_PROJECT and not ("*" in glob or "/" in glob):
        return "The object lacks its project. Write PROJECT/NAME, or PROJECT/* for all of them."
    if resource in _PLAIN_NAMES and "/" in glob:
        return "An object of that resource has no slash in its name. Write NAME or *."
    if resource in _NAMELESS and glob.strip("*"):
        return "Argo CD does not tell the objects of that resource apart. Write * as the object."
    return "" if glob or resource in _NAMELESS else "The object is empty. Write * for all objects."


def _idle(line: Line, reason: str, is_sure: bool = True) -> Problem:
    if is_sure:
        return warn(line.key, f"has a rule {line.where}that never applies. {reason}")
    return advise(line.key, f"has a rule {line.where}that may never apply. {reason}")
