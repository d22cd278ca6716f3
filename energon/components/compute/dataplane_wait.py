"""The extra wait that `dataplane_wait_duration` asks for. Energon's own order needs no wait."""

import asyncio
from collections.abc import Sequence

import pulumi

from energon.components.part import ClusterContext, Part, until_created
from energon.config.framework.types import seconds_in


class DataplaneWait(Part):
    KIND = "DataplaneWait"

    def __init__(
        self, context: ClusterContext, duration: str, after: Sequence[pulumi.Resource], is_new: bool
    ) -> None:
        seconds = seconds_in(duration)
        super().__init__(context, "dataplane-wait", {"seconds": seconds})

        async def wait() -> pulumi.Resource:
            await until_created(after)
            if is_new and not pulumi.runtime.is_dry_run():
                await asyncio.sleep(seconds)
            return after[0]

        self.over = pulumi.Output.from_input(wait())
        """Resolves when the wait is over. Use it in `depends_on`."""
