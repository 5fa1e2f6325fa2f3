"""Asks for the top photos, and for a domain's top resources."""

from dataclasses import dataclass

from opinery.base.errors import require_one_of
from opinery.base.events import fold
from opinery.base.rows import PHOTO_SCORES, PhotoRow, PhotoScore, ResourceRow
from opinery.photos.ranking import rank_photos
from opinery.photos.totals import EVERYWHERE
from opinery.questions.arguments import require_count
from opinery.questions.source import TotalsSource
from opinery.questions.terms import chosen_domains
from opinery.reviews.terms import TermCounts
from opinery.reviews.totals import RESOURCES


@dataclass
class TopPhotos:
    by: PhotoScore = "quality"
    region: str = EVERYWHERE
    limit: int | None = None
    worst: bool = False
    min_comments: int = 0

    def __post_init__(self) -> None:
        require_one_of("by", self.by, PHOTO_SCORES)
        require_count("n", self.limit)
        self.region = fold(self.region)

    async def answer(self, source: TotalsSource) -> list[PhotoRow]:
        rows = (row for row in await source.ranked_photos(self) if row.comments >= self.min_comments)
        return rank_photos(rows, self.by, worst=self.worst)[: self.limit]


@dataclass
class TopResources:
    domain: str = ""  # with none, the top of each
    limit: int | None = None
    worst: bool = False

    def __post_init__(self) -> None:
        require_count("n", self.limit)
        self.domain = fold(self.domain)

    async def answer(self, source: TotalsSource) -> list[ResourceRow]:
        return [row for domain in await chosen_domains(source, self.domain) for row in await self.rows(source, domain)]

    async def rows(self, source: TotalsSource, domain: str) -> list[ResourceRow]:
        ranked = await source.ranked_resources(domain, None if self.worst else self.limit)
        ranks = {term: rank for rank, (term, _) in enumerate(ranked, 1)}
        if self.worst:
            ranked = sorted(ranked, key=lambda each: each[::-1])[: self.limit]
        counts = await source.read(RESOURCES.terms, (domain,), dict(ranked))
        return [
            ResourceRow(domain, term, ranks[term], score, *counts.get(term, TermCounts())) for term, score in ranked
        ]
