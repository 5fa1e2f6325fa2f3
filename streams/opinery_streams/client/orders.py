"""The client's methods that change a deployment or follow its work."""

import uuid
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence
from contextlib import aclosing

from opinery.base.errors import OpineryError, require_one_of
from opinery.base.events import KINDS, Event, Kind, Row
from opinery.base.frames import Rows, event_of, records
from opinery.model.folder import Model
from opinery_streams.base.updates import Update
from opinery_streams.client.base import BaseClient, plainly
from opinery_streams.kafka import subscribing
from opinery_streams.operations import dead_letters, publishing, rescore, waiting
from opinery_streams.operations.dead_letters import DeadLetter, Replay
from opinery_streams.operations.rescore import Plan
from opinery_streams.operations.status import Status, read_status
from opinery_streams.operations.waiting import Progress


class Orders(BaseClient):
    async def publish(self, kind: Kind, rows: Row | Rows) -> int:
        """Send one event or many, and return how many once Kafka has acknowledged them.

        A bad one raises `BadEvent`. Of a list or a frame, nothing is then sent; of an iterator, what came before it.
        """
        require_one_of("kind", kind, KINDS)
        rows = [rows] if isinstance(rows, Mapping) else records(rows)
        events = (event_of(kind, row, uuid.uuid4().hex) for row in rows)
        return await self._send(kind, list(events) if isinstance(rows, Sequence) else events)

    @plainly
    async def _send(self, kind: Kind, events: Iterable[Event]) -> int:
        async with self._connections.producer() as producer:
            return await publishing.publish(await self._connections.cluster(), producer, kind, events)

    async def delete(self, kind: Kind, *ids: str | int) -> None:
        await self.publish(kind, [{"id": id_, "deleted": True} for id_ in ids])

    @plainly
    async def delete_author(self, author: str) -> int:
        """Delete an account's comments, and return how many. It reads the whole topic to find them."""
        return await publishing.delete_author(*await self._connections.services(), str(author))

    async def hide(self, *photos: str | int) -> None:
        await self.publish("comments", [{"hide_photo": photo} for photo in photos])

    async def unhide(self, *photos: str | int) -> None:
        await self.publish("comments", [{"show_photo": photo} for photo in photos])

    @plainly
    async def wait(self, timeout: float | None = None, *, progress: Progress | None = None) -> bool:
        """Until all that is published by now shows in the results. False if `timeout` seconds pass first."""
        return await waiting.wait(*await self._connections.services(), progress, timeout)

    @plainly
    async def status(self) -> Status:
        return await read_status(*await self._connections.services())

    @plainly
    async def subscribe_to_batches(self, *, from_start: bool = False) -> AsyncGenerator[list[Update], None]:
        """As `subscribe`, with the updates that arrive together in one list."""
        return await subscribing.subscribe(await self._connections.cluster(), from_start=from_start)

    async def subscribe(self, *, from_start: bool = False) -> AsyncGenerator[Update, None]:
        """Every update from now on, or from the topic's start, without stale versions."""
        batches = await self.subscribe_to_batches(from_start=from_start)

        async def one_by_one() -> AsyncGenerator[Update, None]:
            async with aclosing(batches):
                async for batch in batches:
                    for update in batch:
                        yield update

        return one_by_one()

    @plainly
    async def plan_rescore(
        self, model: Model | None = None, *, tagger: str | None = None, report: Callable[[str], None] = lambda _: None
    ) -> Plan:
        """What `rescore` would do. It changes nothing. With no model, the deployment keeps its own.

        `report` hears of a tagger that has to be fetched.
        """
        return await rescore.plan_rescore(*await self._connections.services(), model, tagger, report)

    @plainly
    async def rescore(self, plan: Plan, *, progress: Progress | None = None) -> None:
        """Carry out a plan, and return when all results come from its model."""
        await rescore.rescore(*await self._connections.services(), plan, progress)

    @plainly
    async def dead_letters(self, n: int | None = None) -> list[DeadLetter]:
        """The first `n` messages that could not be counted, or all, oldest first."""
        if n is not None and n < 1:
            raise OpineryError("n must be 1 or more")
        return await dead_letters.list_dead_letters(*await self._connections.services(), n)

    @plainly
    async def replay_dead_letters(self, *, progress: Progress | None = None) -> Replay:
        """Have the workers read the originals again, and wait until they have."""
        return await dead_letters.replay(*await self._connections.services(), progress)


class KafkaClient(Orders):
    """For publishing and subscribing on a machine that may lack Redis's password or certificates."""

    _uses_redis = False

    async def publish_events(self, kind: Kind, events: Iterable[Event]) -> int:
        """As `publish`, for events that are checked already, as those read from a file are."""
        return await self._send(kind, events)
