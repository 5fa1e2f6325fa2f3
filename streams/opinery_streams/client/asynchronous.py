"""Everything that a program can do with a deployment."""

from typing import Any

from opinery.base.events import fold
from opinery.base.frames import text_of
from opinery.base.rows import AspectRow, PhotoRow, PhotoScore, ResourceRow, TermKindName
from opinery.photos.rules import CommentScores
from opinery.questions.aspects import TopAspects
from opinery.questions.evidence import PhotoEvidence, ResourceEvidence, Sentences
from opinery.questions.periods import PeriodReport, Periods
from opinery.questions.products import ProductReport, TopProducts
from opinery.questions.rankings import TopPhotos, TopResources
from opinery.questions.showing import LatestSentences, ShowPhoto, ShowResource
from opinery.questions.source import Question, Result
from opinery.reviews.periods import Months, Per
from opinery.reviews.rules import Aspect, Usage
from opinery.reviews.totals import ASPECTS, term_kind
from opinery_streams.base.settings import Settings
from opinery_streams.client.base import plainly
from opinery_streams.client.orders import Orders
from opinery_streams.operations.evidence import DeploymentTotals
from opinery_streams.store.evidence import photo_row
from opinery_streams.store.reviews import read_domains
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
        return await self._ask(TopPhotos(by, region, n, worst, min_comments))

    @plainly
    async def domains(self) -> list[str]:
        return await read_domains(await self._connections.store())

    @plainly
    async def top_resources(self, domain: str = "", n: int | None = 20, *, worst: bool = False) -> list[ResourceRow]:
        """With no domain, the top of each."""
        return await self._ask(TopResources(domain, n, worst))

    @plainly
    async def top_aspects(
        self, domain: str = "", n: int | None = 20, *, product: str | None = None, worst: bool = False
    ) -> list[AspectRow]:
        """The most judged first, or with `worst` the most blamed. With no domain, the top of each."""
        return await self._ask(TopAspects(domain, n, worst, product))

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
        kind: TermKindName = "resource",
    ) -> ProductReport:
        """`n` counts products. With `per` each has many rows, which `max_rows` counts."""
        months = Months.written(since, until)
        return await self._ask(TopProducts(domain, resources, worst, n, months, per, max_rows, term_kind(kind)))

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
        kind: TermKindName = "resource",
    ) -> PeriodReport:
        """Reviews, praise and complaints in each period that has reviews, latest first: a product's, or all."""
        return await self._ask(Periods(domain, resource, product, Months.written(since, until), per, term_kind(kind)))

    @plainly
    async def show_photo(self, photo: str | int, n: int = 200) -> PhotoEvidence:
        """Its rank, its PO by feature, and up to `n` of the comments that count. Raises `NotFound`."""
        return await self._ask(ShowPhoto(str(photo), n))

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
        return await self._ask(
            ShowResource(LatestSentences(domain, resource, n, product, Months.written(since, until)))
        )

    @plainly
    async def show_aspect(
        self,
        domain: str,
        aspect: str,
        n: int = 5,
        *,
        product: str | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> ResourceEvidence:
        """As `show_resource`, for an aspect."""
        months = Months.written(since, until)
        return await self._ask(ShowResource(LatestSentences(domain, aspect, n, product, months, ASPECTS)))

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
        kind: TermKindName = "resource",
    ) -> Sentences:
        """As `show_resource`, but with no products, so it is quick however many there are."""
        months = Months.written(since, until)
        return await self._ask(LatestSentences(domain, resource, n, product, months, term_kind(kind)))

    @plainly
    async def read_review(self, text: str) -> list[Usage]:
        """With the deployment's model. Nothing is published."""
        return await self._connections.analyse(lambda it: it.review_rules.read([text_of(text)])[0].usages)

    @plainly
    async def read_aspects(self, text: str, *, domain: str = "") -> list[Aspect]:
        """With the deployment's model. `domain` tells the product itself from its aspects."""
        texts, domains = [text_of(text)], [fold(domain)]
        return await self._connections.analyse(lambda it: it.review_rules.read(texts, domains)[0].aspects)

    @plainly
    async def read_comment(self, text: str) -> CommentScores:
        """With the deployment's model. Nothing is published."""
        return await self._connections.analyse(lambda it: it.comment_scores([text_of(text)])[0])

    async def _ask(self, question: Question[Result]) -> Result:
        store = await self._connections.store()
        return await question.answer(DeploymentTotals(store, self._summaries, self._connections))
