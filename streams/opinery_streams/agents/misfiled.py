"""The job that makes orders to hide or show safe from compaction, where their keys are not ours.

`{"hide_photo": "9"}` under the key `9` shares that key with comment 9, and compaction would keep only the later one.
The order is saved in the journal, and a comment that stands before it is sent again.
"""

import logging
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

import msgspec
from aiokafka import ConsumerRecord
from aiokafka.errors import KafkaError

from opinery.errors import BadEvent
from opinery.events import Visibility
from opinery_streams.agents.context import Context
from opinery_streams.agents.journal import write_journal
from opinery_streams.kafka.sending import Message, send_all
from opinery_streams.outages import is_refusal
from opinery_streams.places import Log
from opinery_streams.store.comments import comment_records, visibility_records
from opinery_streams.store.lease import Lease
from opinery_streams.store.meta import expect_model
from opinery_streams.store.queues import MisfiledOrder, misfiled_orders

log = logging.getLogger(__name__)

_ORDERS_AT_A_TIME = 2000
_IDLE_SECONDS = 5  # also how often a refused write is tried again
_COPY_OF = "opinery-copy-of"


async def mend_misfiled(context: Context, lease: Lease) -> None:
    queue = misfiled_orders(context.store)
    while True:
        context.health.beat(queue.name)
        marks = await queue.peek(_ORDERS_AT_A_TIME) if await queue.start_round(lease) else []
        if marks:
            await _save_orders(context, lease, [msgspec.msgpack.decode(mark, type=MisfiledOrder) for mark in marks])
        try:
            await _copy_endangered(context, lease)
        except KafkaError as error:
            if not is_refusal(error):  # `status` says which right is missing
                raise
        if marks:
            transaction = lease.transaction()
            queue.finish(transaction, marks)
            await transaction.commit()
        else:
            await queue.wait(_IDLE_SECONDS)


async def _save_orders(context: Context, lease: Lease, misfiled: list[MisfiledOrder]) -> None:
    store, logs = context.store, await context.logs("comments")
    orders = await visibility_records(store).read(store, {each.photo for each in misfiled})
    await write_journal(context.cluster, logs, "visibility", orders)
    comments = await comment_records(store).read(store, {each.key for each in misfiled})
    endangered = [
        each.key
        for each in misfiled
        if (comment := comments.get(each.key)) and comment.value and each.photo in orders
        if (order := orders[each.photo].by_partition().get(comment.partition)) and order.offset > comment.offset
    ]
    transaction = lease.transaction()
    expect_model(transaction, context.loaded.label)
    transaction.write_many("SADD", store.keys.endangered, endangered)
    await transaction.commit()


async def _copy_endangered(context: Context, lease: Lease) -> None:
    store = context.store
    (members,) = await store.read([("SMEMBERS", store.keys.endangered)])
    if not members:
        return
    async with context.cluster.producer():  # a user who may write nothing is refused before the long read
        logs = await context.logs("comments")
    offsets: defaultdict[int, dict[bytes, int]] = defaultdict(dict)
    for id_, record in (await comment_records(store).read(store, map(bytes.decode, members))).items():
        if record.value and record.partition in logs:
            offsets[record.partition][id_.encode()] = record.offset - logs[record.partition].base
    for lane, by_key in offsets.items():
        its = logs[lane]
        # Until nothing is left to do, since an edit may have slipped in just before its comment's copy.
        while copies := await _needed_copies(context, its, by_key, min(by_key.values())):
            async with context.cluster.producer() as producer:
                await send_all(producer, its.source.topic, copies)
            log.info("sent %d comments again, whose keys orders to hide or show had taken", len(copies))
    transaction = lease.transaction()
    expect_model(transaction, context.loaded.label)
    transaction.write_many("SREM", store.keys.endangered, members)
    await transaction.commit()


async def _needed_copies(context: Context, its: Log, keys: Collection[bytes], start: int) -> list[Message]:
    """What it takes for each key's last message to be its comment's latest version."""
    latest: dict[bytes, ConsumerRecord] = {}
    is_last: dict[bytes, bool] = {}
    async for record in context.cluster.read_all(its.source.topic, {its.partition: start}):
        context.health.beat("misfiled")
        if record.key in keys:
            with suppress(BadEvent):
                is_latest = not isinstance(its.source.decode(record, record.offset), Visibility) and (
                    record.key not in latest or _origin(record) >= _origin(latest[record.key])
                )
                is_last[record.key] = is_latest
                if is_latest:
                    latest[record.key] = record
    return [
        Message(key, record.value, _copy_headers(record), record.partition, record.timestamp)
        for key, record in latest.items()
        if not is_last[key]
    ]


def _origin(record: ConsumerRecord) -> int:
    """The offset at which it was first sent."""
    written = dict(record.headers).get(_COPY_OF) or b""
    return int(written) if written.isdigit() else int(record.offset)


def _copy_headers(record: ConsumerRecord) -> list[tuple[str, bytes]]:
    return list((dict(record.headers) | {_COPY_OF: str(_origin(record)).encode()}).items())
