"""Work that Pulumi cannot declare, done after the update's creates and before its deletes."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import pulumi

from energon.components.part import is_real_update

if TYPE_CHECKING:
    from energon.direct.aws import Clients


def before_deletes(
    after: Iterable[pulumi.Resource], work: Callable[..., None], *arguments: pulumi.Input[Any]
) -> None:
    """Runs `work` once `after` is created. The engine deletes nothing until the program has ended,
    and nothing at all if the program fails."""
    if not is_real_update():
        return
    # The engine gives a resource its URN once it is created.
    created = pulumi.Output.all(*(resource.urn for resource in after))
    pulumi.Output.all(created, *arguments).apply(lambda known: asyncio.to_thread(work, *known[1:]))


def delete_buckets(buckets: Mapping[str, "Clients"], after: Iterable[pulumi.Resource]) -> None:
    """Empties and deletes buckets. Pulumi would remove their settings and then fail on objects."""

    def delete() -> None:
        from energon.direct.aws import SDK_ERRORS

        # The main bucket goes first, because it writes logs to the other.
        for name, clients in sorted(buckets.items(), reverse=True):
            try:
                clients.delete_bucket_with_objects(name)
            except SDK_ERRORS as error:
                raise pulumi.RunError(
                    f"allow_data_loss: The bucket {name} could not be emptied and deleted, so it "
                    f"keeps its settings. Fix this error, and run the update again: {error}"
                ) from None

    if buckets:
        before_deletes(after, delete)
