"""Gathers what stands behind a row: Redis says where it is, and Kafka holds the text."""

from collections.abc import Mapping
from typing import Any

import msgspec

from opinery import evidence
from opinery.errors import NotFound
from opinery.events import Kind
from opinery.evidence import PhotoEvidence, Remark, ResourceEvidence
from opinery.resources.periods import Months
from opinery.resources.report import ProductQuestion
from opinery.resources.rules import Polarity
from opinery.rows import ProductRow
from opinery_streams.client.connections import Connections
from opinery_streams.kafka.originals import fetch_originals
from opinery_streams.store import evidence as places
from opinery_streams.store.comments import visibility_records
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
        raise NotFound(f"the photo {photo!r} is hidden" if is_hidden else f"no comment names the photo {photo!r}")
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
    question = ProductQuestion.of([resource], worst=True, months=months)
    report = await top_products(await connections.store(), domain, question, summaries)
    rows = [row for row in report.rows if isinstance(row, ProductRow) and product in (None, row.product)]
    remarked = [row for row in rows if row.praise or row.complaints]
    return ResourceEvidence(domain, found.term, remarked, found.praise, found.complaints)


async def sentences(
    connections: Connections, domain: str, resource: str, limit: int, product: str | None, months: Months
) -> Sentences:
    store = await connections.store()
    term = await resource_term(store, domain, resource)

    async def latest(polarity: Polarity) -> list[Remark]:
        records = await places.latest_remarks(store, domain, term, polarity, limit, product, months)
        reviews = await _originals(connections, "reviews", records)
        return await connections.analyse(lambda analyzer: evidence.remarks(analyzer, reviews, term, polarity))

    return Sentences(term, await latest("praise"), await latest("complaint"))


async def _originals(connections: Connections, kind: Kind, records: Mapping[str, Record[Any]]) -> list[Any]:
    if not records:
        return []
    return await fetch_originals(await connections.cluster(), await connections.logs(kind), records)
