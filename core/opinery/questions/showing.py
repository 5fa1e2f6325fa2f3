"""Asks what stands behind a row: a term's sentences and products, or a photo's comments."""

from collections.abc import Sequence
from dataclasses import dataclass

from opinery.base.errors import NotFound
from opinery.base.events import fold
from opinery.base.rows import ProductRow
from opinery.questions import evidence
from opinery.questions.arguments import plain_names, require_count, require_in_order
from opinery.questions.evidence import PhotoEvidence, Remark, ResourceEvidence, Sentences
from opinery.questions.products import TopProducts
from opinery.questions.source import TextSource
from opinery.questions.terms import find_terms
from opinery.reviews.contribution import ReviewContribution
from opinery.reviews.periods import ALL_TIME, Months
from opinery.reviews.rules import Polarity
from opinery.reviews.terms import TermKind
from opinery.reviews.totals import RESOURCES


@dataclass
class LatestSentences:
    """It ranks no products, so it is quick however many there are."""

    domain: str
    name: str  # names with commas between them count as one term
    limit: int = 5  # of each polarity
    product: str | None = None
    months: Months = ALL_TIME
    kind: TermKind = RESOURCES

    def __post_init__(self) -> None:
        require_count("n", self.limit)
        require_in_order(self.months)
        self.domain, self.names = fold(self.domain), plain_names(self.name.split(","))

    def wants(self, review: ReviewContribution, terms: Sequence[str], polarity: Polarity) -> bool:
        return (
            review.domain == self.domain
            and self.product in (None, review.product)
            and review.month in self.months
            and any(term in terms and said == polarity for term, said in self.kind.remarks(review))
        )

    async def answer(self, source: TextSource) -> Sentences:
        await source.require_domain(self.domain)
        found, notes = await find_terms(source, self.kind, [self.domain], self.names)
        if not (terms := found.get(self.domain, [])):
            raise NotFound(notes[0])

        async def latest(polarity: Polarity) -> list[Remark]:
            reviews = await source.latest_reviews(self, terms, polarity)
            return await source.analyse(
                lambda analyzer: evidence.remarks(analyzer, reviews, self.kind, terms, polarity)
            )

        return Sentences(", ".join(terms), await latest("praise"), await latest("complaint"), notes)


@dataclass
class ShowResource:
    """The sentences, and the products that have praise, complaints or figures."""

    sentences: LatestSentences

    async def answer(self, source: TextSource) -> ResourceEvidence:
        asked = self.sentences
        found = await asked.answer(source)
        ranking = TopProducts(asked.domain, asked.names, worst=True, months=asked.months, kind=asked.kind)
        products = [
            row
            for row in (await ranking.answer(source)).rows
            if isinstance(row, ProductRow)
            and asked.product in (None, row.product)
            and (row.praise or row.complaints or row.figures)
        ]
        return ResourceEvidence(asked.domain, found.term, products, found.praise, found.complaints, found.notes)


@dataclass
class ShowPhoto:
    photo: str
    limit: int = 200  # of comments

    def __post_init__(self) -> None:
        require_count("n", self.limit)

    async def answer(self, source: TextSource) -> PhotoEvidence:
        if await source.is_hidden(self.photo):
            raise NotFound(f"the photo {self.photo!r} is hidden")
        if not (ranked := await source.ranked_photo(self.photo)):
            raise NotFound(f"no comment names the photo {self.photo!r}")
        comments = await source.counting_comments(self.photo, self.limit)
        shown = await source.analyse(lambda analyzer: evidence.shown_comments(analyzer, comments)[: self.limit])
        return PhotoEvidence(*ranked, await source.analyse(lambda it: evidence.by_feature(it, shown)), shown)
