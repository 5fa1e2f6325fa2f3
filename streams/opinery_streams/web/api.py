"""The API's endpoints. Each one's annotations and docstring describe it in OpenAPI."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, get_type_hints

from opinery.base.rows import AspectRow, PeriodRow, PhotoRow, ProductRow, ResourceRow, TrendRow
from opinery.questions.evidence import PhotoEvidence, Sentences
from opinery_streams.client import AsyncClient
from opinery_streams.operations.status import Status
from opinery_streams.web.messages import (
    AboutAspects,
    AboutDomain,
    AboutPeriods,
    AboutPhoto,
    AboutPhotos,
    AboutProducts,
    AboutSentences,
    AboutTrends,
    Explanation,
    Page,
    Paging,
    Question,
    Text,
    term_of,
)


async def photos(client: AsyncClient, asked: AboutPhotos) -> Page[PhotoRow]:
    """Photos, best first."""
    rows = await client.top_photos(
        asked.rows_needed, by=asked.by, region=asked.region or "", worst=asked.worst, min_comments=asked.min_comments
    )
    return asked.page(rows)


async def photo(client: AsyncClient, asked: AboutPhoto) -> PhotoEvidence:
    """A photo's rank, its PO by feature, and its comments with the words that scored."""
    return await client.show_photo(asked.photo, asked.limit)


async def domains(client: AsyncClient, asked: Paging) -> Page[str]:
    """The kinds of product, by name."""
    return asked.page(await client.domains())


async def resources(client: AsyncClient, asked: AboutDomain) -> Page[ResourceRow]:
    """What a kind of product uses up, by rank."""
    return asked.page(await client.top_resources(asked.domain, asked.rows_needed, worst=asked.worst))


async def aspects(client: AsyncClient, asked: AboutAspects) -> Page[AspectRow]:
    """What the reviews of a kind of product, or of one product, judge most; with `worst`, what they blame most."""
    return asked.page(
        await client.top_aspects(asked.domain, asked.rows_needed, product=asked.product, worst=asked.worst)
    )


async def products(client: AsyncClient, asked: AboutProducts) -> Page[ProductRow]:
    """Products, from the most praised for a resource or an aspect."""
    term, kind = term_of(asked)
    rows, notes = await client.top_products(
        asked.domain, term, n=asked.rows_needed, worst=asked.worst, since=asked.since, until=asked.until, kind=kind
    )
    return asked.page([row for row in rows if isinstance(row, ProductRow)], notes)


async def trends(client: AsyncClient, asked: AboutTrends) -> Page[TrendRow]:
    """A row for each product and period: products by their score, and each one's periods oldest first."""
    term, kind = term_of(asked)
    rows, notes = await client.top_products(
        asked.domain,
        term,
        n=None,
        worst=asked.worst,
        since=asked.since,
        until=asked.until,
        per=asked.per,
        max_rows=asked.rows_needed,
        kind=kind,
    )
    return asked.page([row for row in rows if isinstance(row, TrendRow)], notes)


async def periods(client: AsyncClient, asked: AboutPeriods) -> Page[PeriodRow]:
    """Praise and complaints in each period that has reviews, latest first: of one product, or of all together."""
    term, kind = term_of(asked)
    rows, notes = await client.periods(
        asked.domain, term, product=asked.product, since=asked.since, until=asked.until, per=asked.per, kind=kind
    )
    return asked.page(rows, notes)


async def sentences(client: AsyncClient, asked: AboutSentences) -> Sentences:
    """The latest sentences of praise and of complaint about a resource or an aspect."""
    term, kind = term_of(asked)
    return await client.sentences(
        asked.domain, term, asked.limit, product=asked.product, since=asked.since, until=asked.until, kind=kind
    )


async def explain(client: AsyncClient, asked: Text) -> Explanation:
    """What the deployment's model finds in a text. Nothing is published or kept."""
    judged = await client.read_aspects(asked.text, domain=asked.domain)
    return Explanation(await client.read_review(asked.text), await client.read_comment(asked.text), judged)


async def status(client: AsyncClient, asked: Question) -> Status:
    """Lag, workers, dead letters, the model and warnings."""
    return await client.status()


class Endpoint(NamedTuple):
    answer: Callable[[AsyncClient, Any], Awaitable[Any]]
    method: str = "GET"  # POST only keeps a long or private text out of the address

    @property
    def path(self) -> str:
        return f"/api/{self.answer.__name__}"

    @property
    def types(self) -> tuple[Any, Any]:
        """Of its question and its answer."""
        hints = get_type_hints(self.answer)
        return hints["asked"], hints["return"]


ENDPOINTS = [
    Endpoint(photos),
    Endpoint(photo),
    Endpoint(domains),
    Endpoint(resources),
    Endpoint(aspects),
    Endpoint(products),
    Endpoint(trends),
    Endpoint(periods),
    Endpoint(sentences),
    Endpoint(status),
    Endpoint(explain, "POST"),
]
