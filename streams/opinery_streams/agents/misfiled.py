"""The job that makes orders to hide or show safe from compaction, where their keys are not ours.

`{"hide_photo": "9"}` under the key `9` shares that key with comment 9, and compaction would keep only the later one.
The order is saved in the journal, and a comment that stands before it is sent again.
"""

import time
from typing import Any

import msgspec
from aiokafka.errors import KafkaError

from opinery_streams.agents.context import Context
from opinery_streams.agents.journal import write_journal
from opinery_streams.base.outages import is_refusal
from opinery_streams.operations.copies import send_again
from opinery_streams.store.comments import comment_records, endangered_comments, visibility_records
from opinery_streams.store.lease import Lease
from opinery_streams.store.meta import expect_model
from opinery_streams.store.queues import MisfiledOrder, misfiled_orders
from opinery_streams.store.records import Record

_ORDERS_AT_A_TIME = 2000
_IDLE_SECONDS = 1
_RETRY_SECONDS = 300


async def mend_misfiled(context: Context, lease: Lease) -> None:
    queue = misfiled_orders(context.store)
    refused: dict[str, Record[Any]] = {}
    next_try = 0.0
    while True:
        context.health.beat(queue.name)
        marks = await queue.peek(_ORDERS_AT_A_TIME) if await queue.start_round(lease) else []
        if marks:
            await _save_orders(context, lease, [msgspec.msgpack.decode(mark, type=MisfiledOrder) for mark in marks])
        endangered = await endangered_comments(context.store)
        if endangered and (endangered != refused or time.monotonic() > next_try):
            try:
                await _copy_endangered(context, lease, endangered)
            except KafkaError as error:
                if not is_refusal(error):  # `status` says which right is missing
                    raise
                refused, next_try = endangered, time.monotonic() + _RETRY_SECONDS
        if marks:
            transaction = lease.transaction()
            queue.finish(transaction, marks)
            await transaction.commit()
        else:
            await queue.wait(_IDLE_SECONDS)


async def _save_orders(context: Context, lease: Lease, misfiled: list[MisfiledOrder]) -> None:
    store, logs = context.store, await context.logs("comments")
    orders = await visibility_records(store).read(store, {each.photo for each in misfiled})
    await write_journal(context.cluster, logs, "visibility", orders.items())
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


async def _copy_endangered(context: Context, lease: Lease, endangered: dict[str, Record[Any]]) -> None:
    context.health.retire("misfiled")  # reading takes as long as the partitions are
    await send_again(context.cluster, await context.logs("comments"), endangered)
    transaction = lease.transaction()
    expect_model(transaction, context.loaded.label)
    transaction.write_many("SREM", context.store.keys.endangered, endangered)
    await transaction.commit()
