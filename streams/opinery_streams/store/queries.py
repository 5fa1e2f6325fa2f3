"""Reads rankings, in time that depends on the rows asked for and not on the ranking's size."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from functools import partial
from itertools import count

from opinery.base.errors import NotFound
from opinery.base.rows import PhotoRow, PhotoScore, ResourceRow
from opinery.photos.totals import photo_row, rank_photos
from opinery.questions.report import (
    NO_REVIEWS,
    PeriodReport,
    ProductQuestion,
    ProductReport,
    not_spoken_of,
    rank_domain,
    report_periods,
    report_ranked,
)
from opinery.reviews.totals import DomainTotals, from_the_bottom, resource_rows
from opinery_streams.store import review_keys
from opinery_streams.store.connection import Command, Store, unpack_total
from opinery_streams.store.meta import stored_synonyms
from opinery_streams.store.reviews import read_mentions, read_mentions_of, read_month_counts
from opinery_streams.store.summaries import Summaries

_PAGE = 2000


async def domains(store: Store) -> list[str]:
    (names,) = await store.read([("SMEMBERS", store.keys.domains)])
    return sorted(map(bytes.decode, names))


async def top_photos(
    store: Store, by: PhotoScore, region: str, limit: int | None, worst: bool, min_comments: int = 1
) -> list[PhotoRow]:
    """It goes down the ranking until it has enough rows, so a `min_comments` that few photos reach takes longer."""
    rows: dict[str, PhotoRow] = {}
    size = min(limit, _PAGE) if limit and min_comments <= 1 else _PAGE
    async for page in _pages(store, store.keys.photos(by, region), size, worst, in_order=limit is not None):
        found = await _photo_rows(store, list(page), region)
        rows |= {row.photo: row for row in found if row.comments >= max(1, min_comments)}
        if limit and len(rows) >= limit:
            break
    return rank_photos(rows.values(), by, worst=worst)[:limit]


async def top_resources(store: Store, domain: str, limit: int | None, worst: bool) -> list[ResourceRow]:
    """With no domain, the top of each."""
    rows = []
    for name in await _chosen_domains(store, domain):
        ranking = await domain_resources(store, name, None if worst else limit)
        rows += from_the_bottom(ranking)[:limit] if worst else ranking
    return rows


async def domain_resources(store: Store, domain: str, limit: int | None) -> list[ResourceRow]:
    ranked = await _best(store, store.keys.resources(domain), limit)
    rows: dict[str, list[int]] = {}
    for start in range(0, len(ranked), _PAGE):
        stored = await store.read_fields(store.keys.terms(domain), dict(ranked[start : start + _PAGE]))
        rows |= {term: unpack_total(total) for term, total in stored.items()}
    return resource_rows(domain, ranked, rows)


async def top_products(
    store: Store, domain: str, question: ProductQuestion, summaries: Summaries | None = None
) -> ProductReport:
    """A score depends on all of a domain's products, so it reads them all, unless `summaries` has their ranking."""
    summaries, options = summaries or Summaries(), (question.months, question.per is None)
    found, notes = await _find_terms(store, await _chosen_domains(store, domain), question)
    ranked = [
        await summaries.get(store, name, terms, options, partial(rank_domain, question, name, terms))
        for name, terms in found.items()
    ]
    return await asyncio.to_thread(report_ranked, question, ranked, notes)


async def period_totals(
    store: Store, domain: str, question: ProductQuestion, product: str | None, summaries: Summaries
) -> PeriodReport:
    """Of the question's one resource."""
    found, notes = await _find_terms(store, [await _known_domain(store, domain)], question)
    if not found:
        return PeriodReport([], notes)
    (term,) = found[domain]
    if await review_keys.are_complete(store):
        counts = await read_month_counts(store, domain, term, product)
    else:
        summarise = partial(DomainTotals.month_counts, term=term, product=product)
        counts = await summaries.get(store, domain, [term], ("months", product), summarise)
    return report_periods(domain, product, counts, question.months, question.per or "month")


async def resource_term(store: Store, domain: str, resource: str) -> str:
    """The term that a user means. Raises `NotFound`."""
    found, notes = await _find_terms(store, [await _known_domain(store, domain)], ProductQuestion.of([resource]))
    if not found:
        raise NotFound(notes[0])
    return found[domain][0]


async def _find_terms(
    store: Store, names: Sequence[str], question: ProductQuestion
) -> tuple[dict[str, list[str]], list[str]]:
    """The question's terms in each domain that has any, and notes on the resources that none has."""
    if not any(await store.read([("EXISTS", store.keys.shelves(name)) for name in names])):
        return {}, [NO_REVIEWS]
    synonyms = await stored_synonyms(store)
    possible = question.possible_terms(synonyms)
    mentions = {name: await read_mentions_of(store, name, possible) for name in names}
    found = {name: terms for name in names if (terms := question.terms(mentions[name], synonyms))}
    if unknown := question.unknown(mentions.values(), synonyms):
        every_term = [await read_mentions(store, name) for name in names]
        return found, await asyncio.to_thread(not_spoken_of, unknown, every_term)
    return found, []


async def _chosen_domains(store: Store, domain: str) -> list[str]:
    return [await _known_domain(store, domain)] if domain else await domains(store)


async def _known_domain(store: Store, domain: str) -> str:
    if not await store.redis.sismember(store.keys.domains, domain):
        raise NotFound(f"no review has the domain {domain!r}: `opinery top resources -n 1` lists the domains")
    return domain


async def _photo_rows(store: Store, photos: list[str], region: str) -> list[PhotoRow]:
    commands: list[Command] = [("ZMSCORE", store.keys.photos("quality", region), *photos)]
    commands += [("HGET", store.keys.photo_totals(photo), region) for photo in photos]
    qualities, *totals = await store.read(commands)
    return [
        photo_row(photo, unpack_total(stored), partial(_known, float(quality)))
        for photo, quality, stored in zip(photos, qualities, totals, strict=True)
        if quality and stored  # unless it has only just gone
    ]


async def _best(store: Store, key: str, limit: int | None) -> list[tuple[str, float]]:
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


def _known(quality: float, *_: object) -> float:
    """Stands in for the model, which readers don't load."""
    return quality
