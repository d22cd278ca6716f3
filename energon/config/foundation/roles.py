"""The keys and rules that several kinds of IAM role share."""

import json
from typing import Any

from energon.config.foundation import quotas
from energon.config.framework.documents import Document
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, refuse


def rights_beside_own_role(owner: Model, role_key: str, *keys: str) -> Problems:
    """Refuses the `keys` that give rights, if `role_key` names a role of the user's."""
    for key in keys:
        if getattr(owner, key) and getattr(owner, role_key) is not None:
            message = f"has no effect beside {role_key}. Give that role these rights yourself."
            yield refuse(key, message)


class WithInlinePolicy(Model):
    inline_policy: Document = setting(
        {}, "An inline IAM policy for the role, as a mapping or JSON."
    )

    @property
    def inline_document(self) -> dict[str, Any] | None:
        """The inline policy as IAM gets it."""
        return {"Version": "2012-10-17", **self.inline_policy} if self.inline_policy else None

    @rule
    def _policy_is_one(self) -> Problems:
        policy = self.inline_policy
        if policy and not ("Statement" in policy and set(policy) <= {"Version", "Id", "Statement"}):
            message = "must be an IAM policy, with a Statement and at most a Version and an Id."
            yield refuse("inline_policy", message)
        # IAM does not count white space.
        size = len("".join(json.dumps(self.inline_document, default=lambda _: "").split()))
        yield from quotas.INLINE_POLICY.problems(
            "inline_policy", size, "has {} characters", "Move some statements to a managed policy"
        )
