"""Applies events to their records, and whatever that changes to the totals."""

from collections.abc import Sequence
from typing import Any

from opinery.base.events import Kind
from opinery_streams.store.comments import apply_comments, comment_records
from opinery_streams.store.connection import Store, Transaction
from opinery_streams.store.records import Merge, Record, Records, Settled
from opinery_streams.store.reviews import apply_reviews, review_records


def records_of(store: Store, kind: Kind) -> Records[Any]:
    return review_records(store) if kind == "reviews" else comment_records(store)


async def apply_events(
    transaction: Transaction, kind: Kind, events: Sequence[tuple[str, Record[Any]]], merge: Merge = Record.after
) -> Settled[Any]:
    settled = await records_of(transaction, kind).settle(transaction, events, merge)
    await (apply_reviews if kind == "reviews" else apply_comments)(transaction, events, settled.changes)
    return settled
