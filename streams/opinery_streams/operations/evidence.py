"""Gathers what stands behind a row: Redis says where it is, and Kafka holds the text."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from opinery.base.errors import NotFound
from opinery.base.events import Kind
from opinery.questions import evidence, showing
from opinery.questions.evidence import PhotoEvidence, Remark, ResourceEvidence
from opinery.reviews.periods import Months
from opinery.reviews.rules import Polarity
from opinery.reviews.totals import ReviewContribution
from opinery_streams.operations.connections import Connections
from opinery_streams.operations.originals import fetch_originals
from opinery_streams.store import evidence as places
from opinery_streams.store.comments import visibility_records
from opinery_streams.store.connection import Store
from opinery_streams.store.queries import resource_term, top_products
from opinery_streams.store.records import Record
from opinery_streams.store.summaries import Summaries


class Sentences(msgspec.Struct):
    term: str
    praise: list[Remark]  # latest first
    complaints: list[Remark]


async def photo_evidence(connections: Connections, photo: str, limit: int) -> PhotoEvidence:
    store = await connections.store()
    is_hidden = any(record.value for record in (await visibility_records(store).read(store, [photo])).values())
    if is_hidden or not (row := await places.photo_row(store, photo)):
        raise showing.no_such_photo(photo, is_hidden)
    comments = await _originals(connections, "comments", await places.counting_comments(store, photo, limit))
    shown = await connections.analyse(lambda analyzer: evidence.shown_comments(analyzer, comments))
    features = await connections.analyse(lambda analyzer: evidence.by_feature(analyzer, shown))
    return PhotoEvidence(row, *await places.photo_rank(store, row), features, shown)


async def resource_evidence(
    connections: Connections,
    summaries: Summaries,
    domain: str,
    resource: str,
    limit: int,
    product: str | None,
    months: Months,
) -> ResourceEvidence:
    found = await sentences(connections, domain, resource, limit, product, months)
    question = showing.resource_question(resource, months)
    report = await top_products(await connections.store(), domain, question, summaries)
    products = showing.remarked_products(report, product)
    return ResourceEvidence(domain, found.term, products, found.praise, found.complaints)


async def sentences(
    connections: Connections, domain: str, resource: str, limit: int, product: str | None, months: Months
) -> Sentences:
    store = await connections.store()
    terms = await _terms(store, domain, showing.resource_question(resource, months).resources)

    async def latest(polarity: Polarity) -> list[Remark]:
        records: dict[str, Record[ReviewContribution]] = {}
        for term in terms:
            records |= await places.latest_remarks(store, domain, term, polarity, limit, product, months)
        if len(terms) > 1:
            records = dict(sorted(records.items(), key=_lateness, reverse=True)[:limit])
        reviews = await _originals(connections, "reviews", records)
        return await connections.analyse(lambda analyzer: showing.remarks_on_any(analyzer, reviews, terms, polarity))

    return Sentences(", ".join(terms), await latest("praise"), await latest("complaint"))


async def _terms(store: Store, domain: str, resources: Sequence[str]) -> list[str]:
    """Raises `NotFound` if reviews speak of none."""
    terms, failures = [], []
    for resource in resources:
        try:
            terms.append(await resource_term(store, domain, resource))
        except NotFound as error:
            failures.append(error)
    if not terms:
        raise failures[0]
    return list(dict.fromkeys(terms))


def _lateness(entry: tuple[str, Record[ReviewContribution]]) -> tuple[float, str]:
    """Of reviews with no time, a record doesn't say which came last."""
    id_, record = entry
    return math.inf if not record.value or record.value.time is None else record.value.time, id_


async def _originals(connections: Connections, kind: Kind, records: Mapping[str, Record[Any]]) -> list[Any]:
    if not records:
        return []
    return await fetch_originals(await connections.cluster(), await connections.logs(kind), records)
