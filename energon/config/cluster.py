"""The whole config. The rules that span its topics are in the modules named `*_rules.py`."""

from collections.abc import Mapping
from typing import Any, Self

from energon.config import (
    access_rules,
    compute_rules,
    platform_rules,
    quota_rules,
    role_rules,
    tag_rules,
    team_rules,
)
from energon.config.framework.model import Model, rule, run_rules
from energon.config.framework.problems import Problems, refuse, settle
from energon.config.framework.stack import load_stack_config
from energon.config.framework.walk import GAP_MARK, texts_in
from energon.config.resolved import ResolvedConfig
from energon.config.switched_off import keys_without_effect

_RULES = (
    tag_rules,
    quota_rules,
    team_rules,
    access_rules,
    compute_rules,
    platform_rules,
    role_rules,
)


class ClusterConfig(ResolvedConfig):
    """Every input of `EnergonCluster`. A bad config raises `ConfigError` with all its problems."""

    @classmethod
    def from_stack(cls, namespace: str = "energon", **overrides: Any) -> Self:
        """Reads the stack's `namespace:` keys. `overrides` replace them, and may be Outputs."""
        return load_stack_config(cls, namespace, overrides)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A copy that, unlike pydantic's own, is validated."""
        return self.model_validate({**self.given_values(), **(update or {})})

    def _validated(self) -> None:
        settle(self.judged(self.problems()))

    @classmethod
    def _explain_unknown(cls, key: str, model: type[Model]) -> str:
        # Imported here so that a config with no unknown key does not load the tables of renames.
        from energon.config.unknown_keys import explain_unknown

        return explain_unknown(key, model, cls)

    @rule
    def _topics_agree(self) -> Problems:
        for module in _RULES:
            yield from run_rules(self, module)

    @rule
    def _gaps_are_filled(self) -> Problems:
        for key, text in texts_in(self):
            if text.startswith(GAP_MARK):
                yield refuse(key, "still has the placeholder from `energon convert`. Fill it in.")

    @rule
    def _keys_have_an_effect(self) -> Problems:
        yield from keys_without_effect(self)

    @rule
    def _edits_reach_an_adopted_cluster(self) -> Problems:
        if self.adopted:
            from energon.config.adoption.blocked_keys import kept_problems

            yield from kept_problems(self)
