"""Reads rankings, in time that depends on the rows asked for and not on the ranking's size."""

from functools import partial

from opinery.errors import OpineryError
from opinery.photos.totals import photo_row, rank_photos
from opinery.resources.report import DomainFacts, ProductQuestion, ProductReport, report_products
from opinery.resources.totals import from_the_bottom, resource_rows
from opinery.rows import PhotoRow, PhotoScore, ResourceRow
from opinery_streams.store.connection import Command, Store, unpack_total
from opinery_streams.store.meta import stored_synonyms
from opinery_streams.store.reviews import read_mentions, read_product_totals

_PAGE = 2000


async def domains(store: Store) -> list[str]:
    (names,) = await store.read([("SMEMBERS", store.keys.domains)])
    return sorted(map(bytes.decode, names))


async def top_photos(store: Store, by: PhotoScore, region: str, limit: int | None, worst: bool) -> list[PhotoRow]:
    keys = store.keys
    photos = [photo for photo, _ in await _ranked(store, keys.photos(by, region), limit, worst)]
    rows = []
    for start in range(0, len(photos), _PAGE):
        page = photos[start : start + _PAGE]
        commands: list[Command] = [("ZMSCORE", keys.photos("quality", region), *page)]
        commands += [("HGET", keys.photo_totals(photo), region) for photo in page]
        qualities, *totals = await store.read(commands)
        for photo, quality, stored in zip(page, qualities, totals, strict=True):
            if quality and stored:  # unless it has only just gone
                rows.append(photo_row(photo, unpack_total(stored), partial(_known, float(quality))))
    return rank_photos([row for row in rows if row.comments], by, worst=worst)


async def top_resources(store: Store, domain: str, limit: int | None, worst: bool) -> list[ResourceRow]:
    """With no domain, the top of each."""
    rows = []
    for name in await _chosen_domains(store, domain):
        ranking = await domain_resources(store, name, None if worst else limit)
        rows += from_the_bottom(ranking)[:limit] if worst else ranking
    return rows


async def domain_resources(store: Store, domain: str, limit: int | None) -> list[ResourceRow]:
    ranked = await _ranked(store, store.keys.resources(domain), limit, worst=False)
    rows: dict[str, list[int]] = {}
    for start in range(0, len(ranked), _PAGE):
        stored = await store.read_fields(store.keys.terms(domain), dict(ranked[start : start + _PAGE]))
        rows |= {term: unpack_total(total) for term, total in stored.items()}
    return resource_rows(domain, ranked, rows)


async def top_products(store: Store, domain: str, question: ProductQuestion) -> ProductReport:
    """It reads each chosen domain's terms and products whole."""
    synonyms = await stored_synonyms(store)
    facts = {}
    for name in await _chosen_domains(store, domain):
        mentions = await read_mentions(store, name)
        facts[name] = DomainFacts(mentions, await read_product_totals(store, name, question.terms(mentions, synonyms)))
    return report_products(question, facts, synonyms)


async def _chosen_domains(store: Store, domain: str) -> list[str]:
    if not domain:
        return await domains(store)
    if not await store.redis.sismember(store.keys.domains, domain):
        raise OpineryError(f"no review has the domain {domain!r}: `opinery top resources -n 1` lists the domains")
    return [domain]


async def _ranked(store: Store, key: str, limit: int | None, worst: bool) -> list[tuple[str, float]]:
    """Members and scores, with ties by name."""
    if limit is None:
        members = {name: score async for name, score in store.redis.zscan_iter(key, count=_PAGE)}
    else:
        order = () if worst else ("REV",)
        (flat,) = await store.read([("ZRANGE", key, "0", str(limit - 1), *order, "WITHSCORES")])
        members = _scored(flat)
        if not worst and len(members) == limit:
            # Going down, Redis gives ties in reverse order, so the wrong ones may have made the cut.
            lowest = flat[-1]
            (flat,) = await store.read([("ZRANGEBYSCORE", key, lowest, lowest, "WITHSCORES", "LIMIT", "0", str(limit))])
            members |= _scored(flat)
    direction = 1 if worst else -1
    ranked = sorted(members.items(), key=lambda member: (direction * member[1], member[0]))
    return [(name.decode(), score) for name, score in ranked[:limit]]


def _scored(flat: list[bytes]) -> dict[bytes, float]:
    return dict(zip(flat[::2], map(float, flat[1::2]), strict=True))


def _known(quality: float, *_: object) -> float:
    """Stands in for the model, which readers don't load."""
    return quality
