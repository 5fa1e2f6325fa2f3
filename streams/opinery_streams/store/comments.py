"""Turns comments, and orders to hide photos, into changes to the photos' totals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

import msgspec

from opinery.photos.totals import EVERYWHERE, PERSON_BYTES, TURN_TIME_BYTES, CommentContribution, PhotoTotals
from opinery_streams.store.connection import Store, Transaction
from opinery_streams.store.queues import PhotoChanged, changes_to_announce
from opinery_streams.store.records import Change, Record, Records

NOBODY = bytes(PERSON_BYTES)
LAST_TURN = b"\xff" * (TURN_TIME_BYTES + 1)  # no id, being UTF-8, starts with this byte


class _ThreadEdit:
    """One person's comments that leave and join one photo's thread, by their entries there."""

    __slots__ = ("joining", "leaving")

    def __init__(self) -> None:
        self.leaving: dict[bytes, CommentContribution] = {}
        self.joining: dict[bytes, CommentContribution] = {}


def id_in(entry: bytes) -> str:
    return entry[PERSON_BYTES + TURN_TIME_BYTES :].decode()


def comment_records(store: Store) -> Records[CommentContribution]:
    return Records(store.keys.records("comments"), CommentContribution)


def visibility_records(store: Store) -> Records[bool]:
    return Records(store.keys.visibility, bool)


async def apply_comments(transaction: Transaction, events: Sequence[tuple[str, Record[CommentContribution]]]) -> None:
    changes = await comment_records(transaction).settle(transaction, events)
    difference = PhotoTotals()
    edits = _edit_threads(transaction, changes, difference)
    await _count_first_comments(transaction, edits, difference)

    by_photo: defaultdict[str, dict[str, Sequence[int]]] = defaultdict(dict)
    for (photo, region), vector in difference.items():
        by_photo[photo][region] = vector
    for photo, regions in by_photo.items():
        transaction.add(transaction.keys.photo_totals(photo), regions)

    # Also where no total changed. After a rebuild, subscribers may still hold the rows of events that lost,
    # and another model can make another quality of the same totals.
    comments = [record.value for _, record in events if record.value]
    named = {(comment.photo, region or EVERYWHERE) for comment in comments for region in (None, comment.region)}
    _mark(transaction, named.union(difference))


async def apply_visibility(transaction: Transaction, events: Sequence[tuple[str, Record[bool]]]) -> None:
    await visibility_records(transaction).settle(transaction, events)
    if photos := list(dict(events)):
        regions = await transaction.read([("HKEYS", transaction.keys.photo_totals(photo)) for photo in photos])
        for photo, names in zip(photos, regions, strict=True):
            _mark(transaction, ((photo, region) for region in {EVERYWHERE, *map(bytes.decode, names)}))


def _edit_threads(
    transaction: Transaction, changes: Iterable[Change[CommentContribution]], difference: PhotoTotals
) -> dict[tuple[str, bytes], _ThreadEdit]:
    """Keep the threads current. Comments that have an author are left for `_count_first_comments` to count."""
    edits: defaultdict[tuple[str, bytes], _ThreadEdit] = defaultdict(_ThreadEdit)
    removals: defaultdict[str, list[bytes]] = defaultdict(list)
    additions: defaultdict[str, list[bytes]] = defaultdict(list)
    for id_, old, new in changes:
        for comment, sign in (old, -1), (new, 1):
            if comment is None:
                continue
            difference.include(comment, counts=comment.person is None, sign=sign)
            if comment.sums is None:
                continue
            entry = (comment.person or NOBODY) + comment.turn(id_)
            (additions if sign > 0 else removals)[comment.photo].append(entry)
            if comment.person:
                edit = edits[comment.photo, comment.person]
                (edit.joining if sign > 0 else edit.leaving)[entry] = comment
    for photo, entries in removals.items():
        transaction.write_many("ZREM", transaction.keys.thread(photo), entries)
    for photo, entries in additions.items():
        scored = chain.from_iterable((b"0", entry) for entry in entries)
        transaction.write_many("ZADD", transaction.keys.thread(photo), scored)
    return edits


async def _count_first_comments(
    transaction: Transaction, edits: dict[tuple[str, bytes], _ThreadEdit], difference: PhotoTotals
) -> None:
    thread = transaction.keys.thread
    # One more than are leaving, so that the first to stay is among them.
    heads = await transaction.read(
        [
            ("ZRANGEBYLEX", thread(photo), b"[" + person, b"[" + person + LAST_TURN, "LIMIT", "0", limit)
            for (photo, person), edit in edits.items()
            for limit in [str(len(edit.leaving) + 1)]
        ]
    )
    untouched: list[tuple[str, int]] = []  # comments outside this batch that start or stop counting
    for edit, head in zip(edits.values(), heads, strict=True):
        was_first = head[0] if head else None
        is_first = min(chain(edit.joining, (entry for entry in head if entry not in edit.leaving)), default=None)
        if was_first == is_first and is_first not in edit.joining:
            continue
        for entry, at_hand, sign in (was_first, edit.leaving, -1), (is_first, edit.joining, 1):
            if entry in at_hand:
                difference.count(at_hand[entry], sign)
            elif entry:
                untouched.append((id_in(entry), sign))
    records = await comment_records(transaction).read(transaction, dict(untouched))
    for id_, sign in untouched:
        # If it is gone, another worker has just changed the thread, and the commit will fail.
        if id_ in records and (comment := records[id_].value):
            difference.count(comment, sign)


def _mark(transaction: Transaction, places: Iterable[tuple[str, str]]) -> None:
    marks = (msgspec.msgpack.encode(PhotoChanged(photo, region)) for photo, region in places)
    changes_to_announce(transaction).mark(transaction, marks)
