"""The audit job: takes out of the totals the events that compaction has removed, when their tombstones went unread.

A tombstone expires without a trace, apart from a gap in the offsets. So an agent that meets a gap after the workers
have been away marks its topic, as `rescore` marks all of them.
"""

import asyncio
import logging
from array import array
from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress
from functools import partial
from typing import Any

from opinery_streams.agents.context import Context
from opinery_streams.agents.journal import write_journal
from opinery_streams.kafka.sources import Source
from opinery_streams.operations.offsets import input_logs, lag_by_topic, still_held
from opinery_streams.store.applying import apply_events, records_of
from opinery_streams.store.connection import Conflict
from opinery_streams.store.lease import Lease
from opinery_streams.store.meta import expect_model
from opinery_streams.store.positions import note_caught_up, read_positions
from opinery_streams.store.queues import topics_to_audit
from opinery_streams.store.records import Record

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.2


async def audit(context: Context, lease: Lease) -> None:
    queue = topics_to_audit(context.store)
    while True:
        await _wait_until_caught_up(context, lease)  # so that a whole backlog costs one audit
        if not (size := await queue.start_round(lease)):
            await queue.wait(1)
            continue
        marks = await queue.peek(size)
        for source in await context.all_sources():
            if source.topic.encode() in marks:
                await _audit(context, lease, source)
        transaction = lease.transaction()
        queue.finish(transaction, marks)
        await transaction.commit()


async def _wait_until_caught_up(context: Context, lease: Lease) -> None:
    store, cluster, sources = context.store, context.cluster, await context.all_sources()
    started = await store.seconds()
    wanted = await input_logs(cluster, sources)
    while True:
        context.health.beat("audit")
        positions = await read_positions(store)
        if not lag_by_topic(still_held(wanted, await input_logs(cluster, sources)), positions).total():
            break
        await asyncio.sleep(_POLL_SECONDS)
    transaction = lease.transaction()
    note_caught_up(transaction, started)
    await transaction.commit()


async def _audit(context: Context, lease: Lease, source: Source) -> None:
    cluster, store, beat = context.cluster, context.store, partial(context.health.beat, "audit")
    logs = {
        log_number: each
        for log_number, each in (await context.logs(source.kind)).items()
        if each.source.topic == source.topic
    }
    if not logs:
        return
    spans = await cluster.offset_ranges([each.partition for each in logs.values()])
    held: defaultdict[int, array[int]] = defaultdict(partial(array, "q"))
    context.health.retire("audit")  # a producer's open transaction can hold the reading up for long
    async for message in cluster.read_all(source.topic):
        offsets = held[message.partition]
        if offsets and message.offset <= offsets[-1]:
            raise ConnectionError(f"{source.topic} lost its end while it was read")
        offsets.append(message.offset)
    if (await cluster.topic(source.topic)).id != next(iter(logs.values())).topic_id:
        return
    # What retention took, before the start or while we read, was not deleted by anyone, and still counts.
    now = await cluster.offset_ranges(list(spans))
    spans = {each: range(now[each].start, min(span.stop, now[each].stop)) for each, span in spans.items()}
    if all(len(span) == _count_in(held[each.partition], span) for each, span in spans.items()):
        return

    def is_gone(event: Record[Any]) -> bool:
        if event.value is None or not (its := logs.get(event.partition)):
            return False
        offset = event.offset - its.base
        return offset in spans[its.partition] and not _count_in(
            held[its.partition.partition], range(offset, offset + 1)
        )

    records, removed = records_of(store, source.kind), 0
    async for page in store.pages("HSCAN", records.key):
        beat()
        # A deletion in the very place of an event loses to any later one, as its tombstone would have.
        deletions: list[tuple[str, Record[Any]]] = [
            (id_.decode(), Record(event.timestamp, event.partition, event.offset, None))
            for id_, stored in page
            for event in records.decode(stored).by_partition().values()
            if is_gone(event)
        ]
        while deletions:
            transaction = lease.transaction()
            expect_model(transaction, context.loaded.label)
            settled = await apply_events(transaction, source.kind, deletions)
            await write_journal(cluster, logs, source.kind, settled.to_save)
            with suppress(Conflict):  # with an agent. If the lease is lost, this task is cancelled
                await transaction.commit()
                removed, deletions = removed + len(settled.changes), []
    if removed:
        logger.info("%s: %d events have left the topic, and no longer count", source.topic, removed)


def _count_in(offsets: "array[int]", span: range) -> int:
    return bisect_left(offsets, span.stop) - bisect_left(offsets, span.start)
