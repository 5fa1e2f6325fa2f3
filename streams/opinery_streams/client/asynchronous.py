"""Everything that a program can do with a deployment."""

from typing import Any

from opinery.base.errors import OpineryError, require_one_of
from opinery.base.events import fold
from opinery.base.frames import text_of
from opinery.base.rows import PHOTO_SCORES, PhotoRow, PhotoScore, ResourceRow
from opinery.photos.rules import CommentScores
from opinery.questions.evidence import PhotoEvidence, ResourceEvidence
from opinery.questions.report import PeriodReport, ProductQuestion, ProductReport
from opinery.reviews.periods import Months, Per
from opinery.reviews.rules import Usage
from opinery_streams.base.settings import Settings
from opinery_streams.client.base import plainly
from opinery_streams.client.orders import Orders
from opinery_streams.operations import evidence
from opinery_streams.store import queries
from opinery_streams.store.evidence import photo_row
from opinery_streams.store.summaries import Summaries


class AsyncClient(Orders):
    """Settings come from the keywords (`kafka`, `redis`, `prefix`, ...), then from the OPINERY_* variables."""

    def __init__(self, settings: Settings | None = None, **overrides: Any) -> None:
        super().__init__(settings, **overrides)
        self._summaries = Summaries()

    @plainly
    async def photo(self, photo: str | int) -> PhotoRow | None:
        return await photo_row(await self._connections.store(), str(photo))

    @plainly
    async def top_photos(
        self,
        n: int | None = 20,
        *,
        by: PhotoScore = "quality",
        region: str = "",
        worst: bool = False,
        min_comments: int = 1,
    ) -> list[PhotoRow]:
        """With None for `n`, all."""
        require_one_of("by", by, PHOTO_SCORES)
        return await queries.top_photos(
            await self._connections.store(), by, fold(region), _count(n), worst, min_comments
        )

    @plainly
    async def domains(self) -> list[str]:
        return await queries.domains(await self._connections.store())

    @plainly
    async def top_resources(self, domain: str = "", n: int | None = 20) -> list[ResourceRow]:
        """With no domain, the top of each."""
        return await queries.top_resources(await self._connections.store(), fold(domain), _count(n), worst=False)

    @plainly
    async def top_products(
        self,
        domain: str,
        *resources: str,
        n: int | None = 20,
        worst: bool = False,
        since: str | None = None,
        until: str | None = None,
        per: Per | None = None,
        max_rows: int | None = None,
    ) -> ProductReport:
        """`n` counts products. With `per` each has many rows, which `max_rows` counts."""
        months = Months.written(since, until)
        question = ProductQuestion.of(
            resources, worst=worst, limit=_count(n), months=months, per=per, max_rows=_count(max_rows, "max_rows")
        )
        return await queries.top_products(await self._connections.store(), fold(domain), question, self._summaries)

    @plainly
    async def periods(
        self,
        domain: str,
        resource: str,
        *,
        product: str | None = None,
        since: str | None = None,
        until: str | None = None,
        per: Per = "month",
    ) -> PeriodReport:
        """Reviews, praise and complaints in each period that has reviews, latest first: a product's, or all."""
        question = ProductQuestion.of([resource], months=Months.written(since, until), per=per)
        store = await self._connections.store()
        return await queries.period_totals(store, fold(domain), question, product, self._summaries)

    @plainly
    async def show_photo(self, photo: str | int, n: int = 200) -> PhotoEvidence:
        """Its rank, its PO by feature, and up to `n` of the comments that count. Raises `NotFound`."""
        return await evidence.photo_evidence(self._connections, str(photo), _count(n) or 1)

    @plainly
    async def show_resource(
        self,
        domain: str,
        resource: str,
        n: int = 5,
        *,
        product: str | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> ResourceEvidence:
        """Praise and complaints by product, and the latest `n` sentences of each kind. Raises `NotFound`."""
        months = Months.written(since, until)
        return await evidence.resource_evidence(
            self._connections, self._summaries, fold(domain), resource, _count(n) or 1, product, months
        )

    @plainly
    async def sentences(
        self,
        domain: str,
        resource: str,
        n: int = 5,
        *,
        product: str | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> evidence.Sentences:
        """As `show_resource`, but with no products, so it is quick however many there are."""
        months = Months.written(since, until)
        return await evidence.sentences(self._connections, fold(domain), resource, _count(n) or 1, product, months)

    @plainly
    async def read_review(self, text: str) -> list[Usage]:
        """With the deployment's model. Nothing is published."""
        return await self._connections.analyse(lambda it: it.review_rules.read([text_of(text)])[0].usages)

    @plainly
    async def read_comment(self, text: str) -> CommentScores:
        """With the deployment's model. Nothing is published."""
        return await self._connections.analyse(lambda it: it.comment_scores([text_of(text)])[0])


def _count(n: int | None, name: str = "n") -> int | None:
    if n is not None and n < 1:
        raise OpineryError(f"{name} must be 1 or more")
    return n
