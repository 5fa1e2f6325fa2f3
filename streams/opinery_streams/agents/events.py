"""The review and comment agents: decode a bundle, analyse it, and apply it to Redis with its positions."""

import asyncio
import logging
import random
import time
from functools import cache, partial
from typing import NamedTuple

import msgspec

from opinery.analysis.analyzer import FAILURES_ALLOWED
from opinery.base.errors import AnalysisFailed
from opinery_streams.agents.bundles import Bundle
from opinery_streams.agents.context import Context
from opinery_streams.agents.examine import Outcome, examine
from opinery_streams.agents.journal import write_journal
from opinery_streams.base.monitoring import metrics
from opinery_streams.base.outages import through_outages
from opinery_streams.kafka.compaction import is_compacted
from opinery_streams.kafka.dead_letters import dead_letter
from opinery_streams.kafka.sending import send_all
from opinery_streams.operations.partitions import ends_in
from opinery_streams.store.applying import apply_events
from opinery_streams.store.comments import apply_visibility
from opinery_streams.store.connection import Conflict, Transaction
from opinery_streams.store.counts import add_tally
from opinery_streams.store.meta import expect_model, may_write
from opinery_streams.store.positions import move, place_name, read_positions, seconds_behind
from opinery_streams.store.queues import misfiled_orders, topics_to_audit
from opinery_streams.store.records import reading_from

logger = logging.getLogger(__name__)

_BEHIND_SECONDS = 5  # unless the next bundle says otherwise, as it will if this worker keeps the partitions
_LONGEST_ABSENCE_SECONDS = 600  # in case the topic had other settings meanwhile
_LONGEST_CONFLICT_PAUSE_SECONDS = 0.5


class Reading(NamedTuple):
    started: float
    label: str  # of the model
    outcome: "asyncio.Future[Outcome] | None"


class EventAgent:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._failed_in_a_row: set[int] = set()  # hashes of texts, since the analysis last worked

    def start_reading(self, bundle: Bundle) -> Reading:
        label, analyzer, _ = self._context.loaded
        has_records = any(each.records for each in bundle.slices)
        compacted = is_compacted(self._context.configs.get(bundle.source.topic))
        outcome = self._context.analyse(lambda: examine(analyzer, bundle, compacted)) if has_records else None
        return Reading(time.monotonic(), label, outcome)

    async def apply(self, bundle: Bundle, reading: Reading) -> bool:
        """False if Redis has moved on, so that the feed must resume from there."""
        topic, started, label = bundle.source.topic, reading.started, reading.label
        for incident in bundle.incidents:  # before the write, whose reply may never come
            logger.error("%s", incident)
        self._context.behind_until[bundle.source.kind] = time.monotonic() + _BEHIND_SECONDS if bundle.is_backlog else 0
        outcome = await reading.outcome if reading.outcome else Outcome()
        self._stop_if_nothing_works(outcome)
        if outcome.orders:
            await through_outages(topic, lambda: self._place_orders(bundle, outcome))
        if outcome.dead:
            # Before the positions pass them, so that none is lost.
            await through_outages("dead letters", lambda: self._send_dead_letters(topic, outcome))
        if not await through_outages(topic, lambda: self._commit(bundle, outcome, label)):
            return False
        for name, count in outcome.counts.items():
            metrics.EVENTS.labels(topic, name).inc(count)
        if outcome.counts:
            metrics.BATCH_SECONDS.labels(topic).observe(time.monotonic() - started)
        return True

    def _stop_if_nothing_works(self, outcome: Outcome) -> None:
        """On a quiet topic, no batch is large enough for its failures to show that."""
        if outcome.analysed:
            self._failed_in_a_row.clear()
            return
        self._failed_in_a_row.update(outcome.failures)
        if outcome.failures and len(self._failed_in_a_row) > FAILURES_ALLOWED:
            *_, last = outcome.failures.values()
            raise AnalysisFailed("the analysis fails on event after event") from last.__cause__

    async def _place_orders(self, bundle: Bundle, outcome: Outcome) -> None:
        ends = cache(partial(ends_in, await self._context.logs(bundle.source.kind)))
        for order, written in outcome.orders:
            order.outdated_below = ends(written)

    async def _send_dead_letters(self, topic: str, outcome: Outcome) -> None:
        context = self._context
        reported = await context.store.redis.smismember(context.store.keys.dead, list(outcome.dead))
        if new := [place for place, known in zip(outcome.dead, reported, strict=True) if not known]:
            for place in outcome.failed_again.keys() & new:
                error = outcome.failed_again[place]
                raise AnalysisFailed("the analysis fails on an event that it could read before") from error.__cause__
            async with context.cluster.producer() as producer:
                letters = [dead_letter(place, *outcome.dead[place]) for place in new]
                await send_all(producer, context.settings.topic("dead-letters"), letters)
            logger.warning("%s: %d dead letters", topic, len(new))

    async def _commit(self, bundle: Bundle, outcome: Outcome, label: str) -> bool:
        store = self._context.store
        pause = 0.001
        while True:
            transaction = store.transaction()
            expect_model(transaction, label)
            move(transaction, {each.name: (each.start, each.end) for each in bundle.slices})
            await self._write(transaction, bundle, outcome)
            try:
                await transaction.commit()
            except Conflict:
                if not await may_write(store, label):
                    await self._context.follow_model()
                    return False
                positions = await read_positions(store)
                if any(positions.get(each.name) != each.start for each in bundle.slices):
                    return False
            else:
                return True
            # Another worker changed a record or a thread that this bundle touches too.
            await asyncio.sleep(random.uniform(0, pause))
            pause = min(2 * pause, _LONGEST_CONFLICT_PAUSE_SECONDS)

    async def _write(self, transaction: Transaction, bundle: Bundle, outcome: Outcome) -> None:
        keys = transaction.keys
        source, slices = bundle.source, bundle.slices
        merge = reading_from(
            {
                source.log_number(each.partition.partition): each.end.base + each.furthest
                for each in slices
                if each.end.reuses_offsets
            }
        )
        settled = await apply_events(transaction, source.kind, outcome.contributions, merge)
        await apply_visibility(transaction, outcome.visibility, merge)
        if settled.to_save:
            await write_journal(
                self._context.cluster, await self._context.logs(source.kind), source.kind, settled.to_save
            )
        if not bundle.resumes and any(each.has_new_gap for each in slices) and await self._was_away(source.topic):
            topics_to_audit(transaction).mark(transaction, [source.topic])
        misfiled_orders(transaction).mark(transaction, map(msgspec.msgpack.encode, outcome.misfiled))
        transaction.write_many("SADD", keys.incidents, bundle.incidents)
        transaction.write_many("SADD", keys.dead, outcome.dead)
        add_tally(transaction, source.topic, outcome.fields, settled.replaced)
        read_again = (
            place_name(each.name, each.end.base + record.offset)
            for each in bundle.slices
            if each.records and each.records[0].offset < each.furthest
            for record in each.records
        )
        transaction.write_many("SREM", keys.dead, (place for place in read_again if place not in outcome.dead))

    async def _was_away(self, topic: str) -> bool:
        """Whether a tombstone may have come and expired since the workers last caught up."""
        kept_ms = self._context.configs.get(topic, {}).get("delete.retention.ms", "inf")
        return await seconds_behind(self._context.store) > min(float(kept_ms) / 1000, _LONGEST_ABSENCE_SECONDS)
