"""What the readers find out about a live cluster."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from energon.config.adoption.settings import EXTRA_TYPES, PART, PREFIX
from energon.config.framework.documents import present
from energon.config.framework.yaml_writing import dump_yaml
from energon.resource_types import kind_of


class Home(NamedTuple):
    """The part that declares a resource: its `KIND`, and its name after the component's."""

    kind: str
    key: str


class Claim(NamedTuple):
    """A live resource, and the place in Energon's graph that it takes."""

    home: Home
    type: str
    name: str
    """The resource's name after the component's. Empty for the cluster."""
    id: str
    """As `pulumi import` takes it."""

    @property
    def ref(self) -> str:
        return f"{kind_of(self.type)}/{self.name}".removesuffix("/")


class Note(NamedTuple):
    what: str
    why: str


@dataclass
class Findings:
    keys: dict[str, Any] = field(default_factory=dict)
    """The config, without `adopted`."""
    claims: list[Claim] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)
    live: list[tuple[str, str]] = field(default_factory=list)
    """Each reference with a property that keeps its value, or with "" if it is not created."""
    if_created: set[str] = field(default_factory=set)
    """References to tags and rules that Energon must not create, though it usually may."""
    inputs: dict[tuple[str, str], Any] = field(default_factory=dict)
    """For a reference and a property, the value that takes the place of Energon's."""
    secret_keys: set[str] = field(default_factory=set)
    optional_keys: set[str] = field(default_factory=set)
    """Keys that only describe a kept setting. If Energon refuses one, it is left out."""
    referred: list[Note] = field(default_factory=list)
    left: list[Note] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def take(self, home: Home, type_: str, name: str, id_: str) -> None:
        self.claims.append(Claim(home, type_, name, id_))

    def take_extra(self, kind: str, name: str, id_: str, /, **inputs: Any) -> None:
        """Owns a resource for which Energon's graph has no place."""
        if (ref := f"{kind}/{name}") not in self.extras:
            self.extras[ref] = as_document(given(inputs))
            self.take(Home(PART, PREFIX), EXTRA_TYPES[kind], f"{PREFIX}/{name}", id_)

    def refer(self, what: str, why: str) -> None:
        if Note(what, why) not in self.referred:
            self.referred.append(Note(what, why))

    def leave(self, what: str, why: str) -> None:
        self.left.append(Note(what, why))


def given(settings: dict[str, Any]) -> dict[str, Any]:
    """Without the keys that have nothing to say."""
    return {key: value for key, value in settings.items() if value not in (None, "", [], {})}


def as_document(value: dict[str, Any]) -> dict[str, Any] | str:
    """Pulumi's config changes nulls and decimals, so a document with any is written as text."""

    def is_plain(item: Any) -> bool:
        if isinstance(item, dict | list):
            return all(map(is_plain, item.values() if isinstance(item, dict) else item))
        return not isinstance(item, float)

    return value if is_plain(value) and present(value) == value else dump_yaml(value)


def free_key(wanted: str, taken: Any, limit: int = 40) -> str:
    """A key for one of the config's maps, made from a live name."""
    stem = re.sub(r"[^A-Za-z0-9_]+", "-", wanted).strip("-_")[:limit].rstrip("-") or "unnamed"
    candidates = (stem if count == 1 else f"{stem}-{count}" for count in range(1, 10_000))
    return next(each for each in candidates if each not in taken)


def tags_of(pairs: Any) -> dict[str, str]:
    """From EC2's or IAM's list. AWS's own tags are left out, since no request may carry them."""
    return {t["Key"]: t.get("Value", "") for t in pairs or [] if not t["Key"].startswith("aws:")}
