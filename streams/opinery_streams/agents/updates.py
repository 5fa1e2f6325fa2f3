"""The update agent: derives the scores of whatever changed, stores them, and announces them."""

import asyncio
import time
from functools import partial
from zlib import crc32

import msgspec
from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError

from opinery.questions.aspects import TopAspects
from opinery.questions.rankings import TopResources
from opinery_streams.agents.context import Context
from opinery_streams.base.outages import describe, is_refusal
from opinery_streams.base.updates import ANNOUNCED_TERMS, PhotoUpdate, ResourcesUpdate, Update
from opinery_streams.kafka.sending import Message, send_all
from opinery_streams.store.lease import Lease
from opinery_streams.store.meta import expect_model
from opinery_streams.store.queues import PhotoChanged, RankingChanged, changes_to_announce
from opinery_streams.store.results import announce_anew, announced_topic, expect_version, next_version, write_photos
from opinery_streams.store.source import RedisTotals

_CHANGES_AT_A_TIME = 2000
_TRANSACTION_SECONDS = 30
# Resting after a large round lets a photo's next comments, on any worker, share one update.
_REST_SECONDS_PER_CHANGE = 0.00002
_LONGEST_REST_SECONDS = 1
_decode_change = msgspec.msgpack.Decoder(PhotoChanged | RankingChanged).decode


async def announce(context: Context, lease: Lease) -> None:
    """Until the scores topic is remade or gains partitions, which takes a new producer."""
    store, cluster, name = context.store, context.cluster, context.settings.topic("scores")
    queue = changes_to_announce(store)
    beat = partial(context.health.beat, queue.name)
    topic = await cluster.topic(name)
    # The fixed id fences the previous announcer. Were it only frozen, it could wake and send an old value
    # last, and compaction would keep that one.
    async with cluster.producer(transactional_id=name) as producer:
        while await cluster.topic(name) == topic:
            beat()
            if await announced_topic(store) != topic.id:
                await announce_anew(store, lease, topic.id, beat)
            if not (size := await queue.start_round(lease)):
                await queue.wait(1)
                continue
            started = time.monotonic()
            while marks := await queue.peek(_CHANGES_AT_A_TIME):
                version, updates = await _store_scores(context, lease, marks)
                if updates:
                    await _send(producer, name, updates, len(topic.partitions))
                # Only now, so that a worker that dies before this line leaves the marks for the next.
                transaction = lease.transaction()
                expect_version(transaction, version)
                queue.finish(transaction, marks)
                await transaction.commit()
                beat()
            worked = time.monotonic() - started
            await asyncio.sleep(min(size * _REST_SECONDS_PER_CHANGE, _LONGEST_REST_SECONDS))
            await context.rest_during_backlog("comments", queue.name, worked)


async def _store_scores(context: Context, lease: Lease, marks: list[bytes]) -> tuple[int, list[Update]]:
    store = context.store
    loaded = context.loaded
    changes = list(map(_decode_change, marks))
    transaction = lease.transaction()
    expect_model(transaction, loaded.label)
    version = await next_version(store, transaction)
    photos = [change for change in changes if isinstance(change, PhotoChanged)]
    rows = await write_photos(store, transaction, photos, loaded.scorer, version)
    updates: list[Update] = [
        PhotoUpdate(version, *msgspec.structs.astuple(row)) if row else PhotoUpdate(version, photo, 0, 0, 0, 0, True)
        for photo, row in rows.items()
    ]
    for change in changes:
        if isinstance(change, RankingChanged):
            terms = await TopResources(limit=ANNOUNCED_TERMS).rows(RedisTotals(store), change.domain)
            aspects = await TopAspects(limit=ANNOUNCED_TERMS).rows(RedisTotals(store), change.domain)
            updates.append(ResourcesUpdate(version, change.domain, terms, aspects))
    await transaction.commit()
    return version, updates


async def _send(producer: AIOKafkaProducer, topic: str, updates: list[Update], partitions: int) -> None:
    keys = [update.key.encode() for update in updates]
    # Only Opinery writes here, so any steady choice of partition will do. Kafka's own hash is slow in Python.
    messages = [
        Message(key, msgspec.json.encode(update), (), crc32(key) % partitions)
        for key, update in zip(keys, updates, strict=True)
    ]
    try:
        async with asyncio.timeout(_TRANSACTION_SECONDS):
            await producer.begin_transaction()
            await send_all(producer, topic, messages)
            await producer.commit_transaction()
    except KafkaError as error:
        if is_refusal(error):
            raise
        # Fenced, timed out or out of sequence: whichever it is, a new tenure starts a new producer.
        raise ConnectionError(describe(error)) from error
