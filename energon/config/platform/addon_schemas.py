"""The schemas of add-ons' settings, from the table that stands in where EKS cannot be asked."""

from typing import NamedTuple

from energon.config.foundation.versions import is_older, numbers_in
from energon.config.framework.schemas import Schema, schema_of, table


class KnownSchema(NamedTuple):
    version: str
    schema: Schema
    is_exact: bool
    """False if the table lacks the version that was asked for, and this is the nearest."""


def schema_for_version(name: str, version: str) -> KnownSchema | None:
    """None if the table lacks the add-on."""
    if not (row := table("addons").get(name)):
        return None
    forms = {each: form for form in row["schemas"] for each in form["versions"]}
    nearest = _nearest(version, list(forms))
    schema = {**schema_of(forms[nearest]["shape"]), "allOf": [forms[nearest]["rules"]]}
    return KnownSchema(nearest, schema, nearest == version)


def schema_for_cluster(name: str, kubernetes: str, most_recent: bool) -> KnownSchema | None:
    """The schema of EKS's default or newest version for a version of Kubernetes."""
    if not (row := table("addons").get(name)):
        return None
    offered = row["newest" if most_recent else "default"]
    known = schema_for_version(name, offered[_nearest(kubernetes, list(offered))])
    return known and known._replace(is_exact=kubernetes in offered)


def _nearest(wanted: str, versions: list[str]) -> str:
    """Prefers a later version, because versions add keys far more often than they drop them."""
    later = [each for each in versions if not is_older(each, wanted)]
    return min(later, key=numbers_in) if later else max(versions, key=numbers_in)
