"""What earlier lookups chose for this cluster. It stays until its selector changes."""

import asyncio

import pulumi_aws as aws
from pydantic import TypeAdapter, ValidationError

from energon.config.naming import choices_parameter, digest
from energon.lookups.session import Session, refusal

_CHOICES = TypeAdapter(dict[str, str])


class Memory:
    def __init__(self, session: Session, cluster: str) -> None:
        self.choices: dict[str, str] = {}
        """This run's, for the stack to store."""
        self._earlier = asyncio.ensure_future(_read(session, choices_parameter(cluster)))

    async def recall(self, kind: str, *selector: object) -> str | None:
        return (await self._earlier or {}).get(_name(kind, selector))

    async def is_first_run(self) -> bool:
        return await self._earlier is None

    def keep(self, choice: str, kind: str, *selector: object) -> None:
        self.choices[_name(kind, selector)] = choice


def _name(kind: str, selector: tuple[object, ...]) -> str:
    """Stored in users' accounts: a selector that is spelt differently forgets its choice."""
    return f"{kind}-{digest(*selector)}"


async def _read(session: Session, name: str) -> dict[str, str] | None:
    found = await session.find("cluster_custom_name", aws.ssm.get_parameter_output, name=name)
    try:
        return _CHOICES.validate_json(found.value) if found else None
    except ValidationError:
        message = (
            f"has the SSM parameter {name}, which is not as Energon wrote it. Restore it from "
        )
        raise refusal("cluster_custom_name", f"{message}its history, or set it to {{}}.") from None
