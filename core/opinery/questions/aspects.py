"""Asks for the aspects that a domain's reviews, or one product's, judge most."""

from collections.abc import Mapping
from dataclasses import dataclass

from opinery.base.errors import NotFound
from opinery.base.events import fold
from opinery.base.rows import AspectRow
from opinery.questions.arguments import require_count
from opinery.questions.source import TotalsSource
from opinery.questions.terms import chosen_domains
from opinery.reviews.aspects.names import OVERALL
from opinery.reviews.stars import RATINGS, complaint_costs
from opinery.reviews.terms import TermCounts
from opinery.reviews.totals import ASPECTS, ASPECTS_BY_PRODUCT, REVIEWS_BY_MONTH, REVIEWS_BY_PRODUCT, product_scope


@dataclass
class TopAspects:
    domain: str = ""  # with none, the top of each
    limit: int | None = None
    worst: bool = False  # by complaints
    product: str | None = None  # `stars` are the domain's all the same

    def __post_init__(self) -> None:
        require_count("n", self.limit)
        self.domain = fold(self.domain)

    async def answer(self, source: TotalsSource) -> list[AspectRow]:
        domains = await chosen_domains(source, self.domain)
        rows = [row for domain in domains for row in await self.rows(source, domain)]
        if not rows and self.product is not None and not any([await self._has_product(source, d) for d in domains]):
            raise NotFound(f"no review names the product {self.product!r}")
        return rows

    async def rows(self, source: TotalsSource, domain: str) -> list[AspectRow]:
        if not (counts := await judged_aspects(source, domain, self.product)):
            return []
        costs = complaint_costs(await source.read(RATINGS, (domain,)))
        aspects = sorted(counts, key=lambda it: (-counts[it].complaints * self.worst, -counts[it].mentions, it))
        return [AspectRow(domain, aspect, *counts[aspect], costs.get(aspect)) for aspect in aspects[: self.limit]]

    async def _has_product(self, source: TotalsSource, domain: str) -> bool:
        months = await source.read(REVIEWS_BY_MONTH, (domain,))
        return bool(await source.read(REVIEWS_BY_PRODUCT, (domain,), [(self.product, month) for month in months]))


async def judged_aspects(source: TotalsSource, domain: str, product: str | None = None) -> Mapping[str, TermCounts]:
    """Opinions of the product itself are left out."""
    if product is None:
        counts = await source.read(ASPECTS.terms, (domain,))
    else:
        counts = await source.read(ASPECTS_BY_PRODUCT, product_scope(product, domain))
    return {aspect: each for aspect, each in counts.items() if aspect != OVERALL}
