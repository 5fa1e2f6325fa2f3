"""Reads rankings, in time that depends on the rows asked for and not on the ranking's size."""

from collections.abc import AsyncIterator
from itertools import count

from opinery.base.rows import PhotoRow
from opinery.photos.ranking import photo_row
from opinery.photos.totals import OPINIONS
from opinery.questions.rankings import TopPhotos
from opinery_streams.store.connection import Command, Store
from opinery_streams.store.totals import columns_of

_PAGE = 2000


async def photos(store: Store, question: TopPhotos) -> list[PhotoRow]:
    """It goes down the ranking until it has enough rows, so a `min_comments` that few photos reach takes longer."""
    limit, fewest = question.limit, max(1, question.min_comments)
    key = store.keys.photos(question.by, question.region)
    rows: dict[str, PhotoRow] = {}
    size = min(limit, _PAGE) if limit and fewest == 1 else _PAGE
    async for page in _pages(store, key, size, question.worst, in_order=limit is not None):
        found = await _photo_rows(store, list(page), question.region)
        rows |= {row.photo: row for row in found if row.comments >= fewest}
        if limit and len(rows) >= limit:
            break
    return list(rows.values())


async def _photo_rows(store: Store, photos: list[str], region: str) -> list[PhotoRow]:
    commands: list[Command] = [("ZMSCORE", store.keys.photos("quality", region), *photos)]
    commands += [("HGET", store.keys.total(OPINIONS, (photo,)), region) for photo in photos]
    qualities, *totals = await store.read(commands)
    return [
        photo_row(photo, columns_of(OPINIONS, stored), float(quality))
        for photo, quality, stored in zip(photos, qualities, totals, strict=True)
        if quality and stored  # unless it has only just gone
    ]


async def best(store: Store, key: str, limit: int | None) -> list[tuple[str, float]]:
    """Members and scores, with ties by name."""
    members: dict[str, float] = {}
    async for page in _pages(store, key, limit or _PAGE, worst=False, in_order=limit is not None):
        members |= page
        if limit and len(members) >= limit:
            break
    return sorted(members.items(), key=lambda member: (-member[1], member[0]))[:limit]


async def _pages(store: Store, key: str, size: int, worst: bool, *, in_order: bool) -> AsyncIterator[dict[str, float]]:
    """A sorted set's members and scores, in pages that are never empty.

    In order, a page's members all rank before the next one's, with ties by name. Out of order, no member is
    missed for changing its score meanwhile.
    """
    if not in_order:
        members = [(name.decode(), score) async for name, score in store.redis.zscan_iter(key, count=size)]
        for start in range(0, len(members), size):
            yield dict(members[start : start + size])
        return

    async def read(command: str, start: str, end: str, skip: int = 0) -> dict[str, float]:
        (flat,) = await store.read([(command, key, start, end, "WITHSCORES", "LIMIT", str(skip), str(size))])
        return dict(zip(map(bytes.decode, flat[::2]), map(float, flat[1::2]), strict=True))

    command, bound, end = ("ZRANGEBYSCORE", "-inf", "+inf") if worst else ("ZREVRANGEBYSCORE", "+inf", "-inf")
    while page := await read(command, bound, end):
        # Going down, Redis gives ties in reverse order, so those at the cut are read apart.
        *_, cut = page.values()
        if before := {name: score for name, score in page.items() if score != cut}:
            yield before
        for skip in count(0, size):
            if ties := await read("ZRANGEBYSCORE", repr(cut), repr(cut), skip):
                yield ties
            if len(ties) < size:
                break
        bound = f"({cut!r}"
