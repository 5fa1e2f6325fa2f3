"""Turns comments, and orders to hide photos, into changes to the photos' totals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypeAlias

import msgspec

from opinery.photos.contribution import PERSON_BYTES, TIME_BYTES, CommentContribution
from opinery.photos.totals import EVERYWHERE, OPINIONS, PHOTO_TOTALS, CountedComment, regions_of
from opinery_streams.store.connection import Store, Transaction
from opinery_streams.store.queues import PhotoChanged, changes_to_announce
from opinery_streams.store.records import Change, Merge, Record, Records
from opinery_streams.store.totals import add_totals

NOBODY = bytes(PERSON_BYTES)
LAST_SORT_KEY = b"\xff" * (TIME_BYTES + 1)  # no id, being UTF-8, starts with this byte

_Difference: TypeAlias = dict[int, list[CountedComment]]  # what is added (1), and what is taken away (-1)
_Move: TypeAlias = tuple[bytes, CommentContribution, int]  # an entry that joins a thread (1) or leaves it (-1)


def id_in(entry: bytes) -> str:
    return entry[PERSON_BYTES + TIME_BYTES :].decode()


def comment_records(store: Store) -> Records[CommentContribution]:
    return Records(store.keys.records("comments"), CommentContribution)


def visibility_records(store: Store) -> Records[bool]:
    return Records(store.keys.visibility, bool)


async def endangered_comments(store: Store) -> dict[str, Record[CommentContribution]]:
    (ids,) = await store.read([("SMEMBERS", store.keys.endangered)])
    return await comment_records(store).read(store, map(bytes.decode, ids))


async def apply_comments(
    transaction: Transaction,
    events: Sequence[tuple[str, Record[CommentContribution]]],
    changes: Sequence[Change[CommentContribution]],
) -> None:
    difference: _Difference = {1: [], -1: []}
    moves = _edit_threads(transaction, changes, difference)
    await _count_first_comments(transaction, moves, difference)
    add_totals(transaction, PHOTO_TOTALS, added=difference[1], removed=difference[-1])

    # Also where no total changed. After a rebuild, subscribers may still hold the rows of events that lost,
    # and another model can make another quality of the same totals.
    comments = [record.value for _, record in events if record.value]
    comments += [counted.comment for counted in chain(*difference.values())]
    _mark(transaction, {(comment.photo, region) for comment in comments for region in regions_of(comment)})


async def apply_visibility(
    transaction: Transaction, events: Sequence[tuple[str, Record[bool]]], merge: Merge = Record.after
) -> None:
    await visibility_records(transaction).settle(transaction, events, merge)
    if photos := list(dict(events)):
        regions = await transaction.read([("HKEYS", transaction.keys.total(OPINIONS, (photo,))) for photo in photos])
        for photo, names in zip(photos, regions, strict=True):
            _mark(transaction, ((photo, region) for region in {EVERYWHERE, *map(bytes.decode, names)}))


def _edit_threads(
    transaction: Transaction, changes: Iterable[Change[CommentContribution]], difference: _Difference
) -> dict[tuple[str, bytes], list[_Move]]:
    """Keep the threads current. Comments that have an author are returned, by photo and person, and not included."""
    moves: defaultdict[tuple[str, bytes], list[_Move]] = defaultdict(list)
    removals: defaultdict[str, list[bytes]] = defaultdict(list)
    additions: defaultdict[str, list[bytes]] = defaultdict(list)
    for id_, old, new in changes:
        for comment, sign in ((old, -1), (new, 1)) if old else ((new, 1),):
            if comment is None:
                continue
            if comment.sums is not None:
                entry = (comment.person or NOBODY) + comment.sort_key(id_)
                if sign > 0:
                    additions[comment.photo] += b"0", entry
                else:
                    removals[comment.photo].append(entry)
                if comment.person:
                    moves[comment.photo, comment.person].append((entry, comment, sign))
                    continue
            difference[sign].append(CountedComment(comment, counts=True))
    thread = transaction.keys.thread
    for name, arguments_by_photo in ("ZREM", removals), ("ZADD", additions):
        for photo, arguments in arguments_by_photo.items():
            transaction.write_many(name, thread(photo), arguments)
    return moves


async def _count_first_comments(
    transaction: Transaction, moves: dict[tuple[str, bytes], list[_Move]], difference: _Difference
) -> None:
    thread = transaction.keys.thread
    # One more than can be leaving, so that the first to stay is among them.
    heads = await transaction.read(
        [
            (
                "ZRANGEBYLEX",
                thread(photo),
                b"[" + person,
                b"[" + person + LAST_SORT_KEY,
                "LIMIT",
                "0",
                str(len(each) + 1),
            )
            for (photo, person), each in moves.items()
        ]
    )
    untouched: list[tuple[str, int]] = []  # comments outside this batch that start or stop counting
    for theirs, head in zip(moves.values(), heads, strict=True):
        if head:
            leaving = {entry for entry, _, sign in theirs if sign < 0}
            joining = [entry for entry, _, sign in theirs if sign > 0]
            was_first = head[0]
            is_first = min(chain(joining, (entry for entry in head if entry not in leaving)), default=None)
            if was_first != is_first and was_first not in leaving:
                untouched.append((id_in(was_first), -1))
            if is_first and was_first != is_first and is_first not in joining:
                untouched.append((id_in(is_first), 1))
        else:
            was_first, is_first = None, min([entry for entry, _, _ in theirs])
        for entry, comment, sign in theirs:
            difference[sign].append(CountedComment(comment, counts=entry == (is_first if sign > 0 else was_first)))
    records = await comment_records(transaction).read(transaction, dict(untouched))
    for id_, sign in untouched:
        # If it is gone, another worker has just changed the thread, and the commit will fail.
        if id_ in records and (value := records[id_].value):
            difference[sign].append(CountedComment(value, counts=True, whole=False))


def _mark(transaction: Transaction, photo_regions: Iterable[tuple[str, str]]) -> None:
    marks = (msgspec.msgpack.encode(PhotoChanged(photo, region)) for photo, region in photo_regions)
    changes_to_announce(transaction).mark(transaction, marks)
