"""Derives the public keys from the totals."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import cast

import msgspec

from opinery.base.rows import PHOTO_SCORES, PhotoRow
from opinery.photos.ranking import PhotoScorer
from opinery.photos.totals import EVERYWHERE, OPINIONS
from opinery_streams.store.comments import visibility_records
from opinery_streams.store.connection import Store, Transaction, Word
from opinery_streams.store.lease import Lease
from opinery_streams.store.meta import expect_model
from opinery_streams.store.queues import PhotoChanged, RankingChanged, changes_to_announce, domains_to_rank
from opinery_streams.store.totals import columns_of

_TERMS_AT_A_TIME = 2000
_KEYS_AT_A_TIME = 5000
_as_word = msgspec.json.encode  # a float's shortest digits, several times sooner than by `repr`
_DRAFT_SECONDS = 600  # after which a dead worker's draft goes


async def next_version(store: Store, transaction: Transaction) -> int:
    """Above every earlier version. The clock keeps that true when Redis has lost the last one."""
    (seconds, microseconds), last = await store.read([("TIME",), ("HGET", store.keys.meta, "version")])
    version = max(int(last) + 1, int(seconds) * 1_000_000 + int(microseconds))
    transaction.write("HSET", store.keys.meta, "version", str(version))
    return version


def expect_version(transaction: Transaction, version: int) -> None:
    """That Redis still has what was stored with this version. A replica that took over may not."""
    transaction.expect(("HGET", transaction.keys.meta, "version"), str(version))


async def announced_topic(store: Store) -> str | None:
    """The id of the scores topic that holds every score that is not marked."""
    stored = await store.read_fields(store.keys.meta, ["scores_topic"])
    return stored["scores_topic"].decode() if stored else None


async def announce_anew(store: Store, lease: Lease, topic_id: str, on_progress: Callable[[], None]) -> None:
    """Mark every photo and domain, for a scores topic that has none of them."""
    stem, cursor = store.keys.total(OPINIONS, ("",)), None
    while cursor != 0:
        cursor, found = await store.redis.scan(cursor or 0, match=f"{stem}*", count=_KEYS_AT_A_TIME)
        photos = (key.decode().removeprefix(stem) for key in cast(list[bytes], found))
        transaction = lease.transaction()
        changes = (PhotoChanged(photo, EVERYWHERE) for photo in photos)
        changes_to_announce(store).mark(transaction, map(msgspec.msgpack.encode, changes))
        await transaction.commit()
        on_progress()
    (domains,) = await store.read([("SMEMBERS", store.keys.domains)])
    transaction = lease.transaction()
    domains_to_rank(store).mark(transaction, domains)
    transaction.write("HSET", store.keys.meta, "scores_topic", topic_id)
    await transaction.commit()


async def write_photos(
    store: Store, transaction: Transaction, changes: Sequence[PhotoChanged], scorer: PhotoScorer, version: int
) -> dict[str, PhotoRow | None]:
    """Returns the overall rows among them, with None for a photo that has none.

    The totals are read outside the transaction: if they change again, the photo is marked again.
    """
    keys = store.keys
    totals = await store.read([("HGET", keys.total(OPINIONS, (change.photo,)), change.region) for change in changes])
    visibility = await visibility_records(store).read(store, {change.photo for change in changes})
    hidden = {photo for photo, record in visibility.items() if record.value}

    overall: dict[str, PhotoRow | None] = {}
    ranked: defaultdict[str, list[PhotoRow]] = defaultdict(list)
    unranked: defaultdict[str, list[str]] = defaultdict(list)
    for change, total in zip(changes, totals, strict=True):
        photo = change.photo
        row = scorer.row(photo, columns_of(OPINIONS, total)) if total and photo not in hidden else None
        if row and row.comments:
            ranked[change.region].append(row)
        else:
            unranked[change.region].append(photo)
        if change.region == EVERYWHERE:
            overall[photo] = row
            _write_photo(transaction, photo, row, version)
    for by in PHOTO_SCORES:
        for region, rows in ranked.items():
            scored: list[tuple[Word, Word]] = [(_as_word(getattr(row, by)), row.photo) for row in rows]
            transaction.write_many("ZADD", keys.photos(by, region), chain.from_iterable(scored))
        for region, photos in unranked.items():
            transaction.write_many("ZREM", keys.photos(by, region), photos)
    return overall


async def read_scores(store: Store, domain: str) -> dict[str, float]:
    return await store.scan("ZSCAN", store.keys.resources(domain), bytes.decode, float)


async def write_aspects(store: Store, lease: Lease, domain: str, reviews: Mapping[str, int]) -> None:
    """`reviews` says how many judge each aspect. Only what differs is written."""
    key = store.keys.aspects(domain)
    stored = await store.scan("ZSCAN", key, bytes.decode, float)
    changed = ((str(count), aspect) for aspect, count in reviews.items() if stored.get(aspect) != count)
    transaction = lease.transaction()
    transaction.write_many("ZADD", key, chain.from_iterable(changed))
    transaction.write_many("ZREM", key, stored.keys() - reviews.keys())
    await transaction.commit()


async def write_ranking(
    store: Store, lease: Lease, model: str, domain: str, ranked: Sequence[tuple[str, float]]
) -> None:
    """Build the ranking out of sight, then swap it in, so that readers never see half of one."""
    draft, public = store.keys.private(f"draft:{lease.token}"), store.keys.resources(domain)
    for start in range(0, len(ranked), _TERMS_AT_A_TIME):
        transaction = lease.transaction()
        if not start:
            transaction.write("UNLINK", draft)
        part = ranked[start : start + _TERMS_AT_A_TIME]
        transaction.write_many("ZADD", draft, chain.from_iterable((_as_word(score), term) for term, score in part))
        transaction.write("EXPIRE", draft, str(_DRAFT_SECONDS))
        await transaction.commit()

    transaction = lease.transaction()
    expect_model(transaction, model)
    transaction.write("UNLINK", public)
    if ranked:
        transaction.expect(("ZCARD", draft), len(ranked))
        transaction.write("RENAME", draft, public)
        transaction.write("PERSIST", public)
    domains_to_rank(store).finish(transaction, [domain])
    changes_to_announce(store).mark(transaction, [msgspec.msgpack.encode(RankingChanged(domain))])
    await transaction.commit()


def _write_photo(transaction: Transaction, photo: str, row: PhotoRow | None, version: int) -> None:
    key = transaction.keys.photo(photo)
    if row is None:
        transaction.write("DEL", key)
    else:
        scores = "po", _as_word(row.po), "gs", _as_word(row.gs), "quality", _as_word(row.quality)
        transaction.write("HSET", key, *scores, "comments", str(row.comments), "version", str(version))
