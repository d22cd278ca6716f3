"""A stack's state and config, as the checks read them."""

import json
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pulumi import automation as auto

from energon.automation.clusters import clusters_in
from energon.automation.resources import Resource, revealed
from energon.automation.stacks import explained
from energon.config.framework.walk import texts_in
from energon.masking import masked
from energon.resource_types import KUBERNETES_PROVIDER, SIGNATURE_KEY
from energon.secrecy import redacted

_LONGEST_QUOTE = 600


class StackFacts:
    """Decrypts the secrets, in memory only: to sign in with some, and to hide all of them."""

    def __init__(self, stack: auto.Stack) -> None:
        self.stack = stack
        with explained(stack):
            self._config = stack.get_all_config()
            entries = (stack.export_stack().deployment or {}).get("resources") or []
        self.resources = [Resource(revealed(entry)) for entry in entries]
        self.masked_resources = [Resource(masked(entry)) for entry in entries]
        self.clusters = clusters_in(self.resources)
        secrets = [_parsed(each.value) for each in self._config.values() if each.secret]
        # Our kubeconfig holds no credential, but the provider marks every kubeconfig as secret.
        inputs = [each.get("inputs") for each in entries if each["type"] != KUBERNETES_PROVIDER]
        self._secrets = {text for _, text in texts_in([*secrets, *_secrets_in(inputs)])}

    def settings(self, namespace: str) -> dict[str, str]:
        prefix, items = f"{namespace}:", self._config.items()
        return {key.removeprefix(prefix): v.value for key, v in items if key.startswith(prefix)}

    def setting(self, name: str) -> str | None:
        """A key of Energon's, under any namespace. None unless the stack gives it one value."""
        values = {each.value for key, each in self._config.items() if key.endswith(f":{name}")}
        return values.pop() if len(values) == 1 else None

    def hidden(self, text: str) -> str:
        return redacted(text, self._secrets)

    def quoted(self, text: object) -> str:
        """Another program's message, on one short line and with the stack's secrets hidden."""
        line = textwrap.shorten(self.hidden(str(text or "No reason is given.")), _LONGEST_QUOTE)
        return line if line.endswith(".") else f"{line}."


def _parsed(value: str) -> Any:
    """The keys of a secret object are no secrets."""
    with suppress(ValueError):
        if isinstance(parsed := json.loads(value), dict | list):
            return parsed
    return value


def _secrets_in(value: Any) -> Iterator[Any]:
    if isinstance(value, dict) and SIGNATURE_KEY in value:
        yield revealed(value)
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _secrets_in(each)
