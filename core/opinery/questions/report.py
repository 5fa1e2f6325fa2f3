"""Answers questions about products and periods, from a file's totals or a deployment's, and says what is left out."""

import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from opinery.base.errors import OpineryError, require_one_of
from opinery.base.rows import PeriodRow, ProductRow, TrendRow
from opinery.reviews.lookup import find_term, near_terms, plain_term, spellings
from opinery.reviews.periods import ALL_TIME, PERS, Months, Per, period_name
from opinery.reviews.products import ProductRanking, by_period
from opinery.reviews.totals import DomainTotals

NO_REVIEWS = "There are no reviews."


@dataclass(frozen=True)
class ProductQuestion:
    resources: Sequence[str]  # as the user names them
    worst: bool = False
    limit: int | None = None  # of products in a domain, so no trend is cut short
    months: Months = ALL_TIME
    per: Per | None = None
    max_rows: int | None = None  # in all, even if that cuts a trend short

    @classmethod
    def of(cls, resources: Sequence[str], **options: Any) -> "ProductQuestion":
        """From a program's arguments, which nothing has checked yet."""
        if not (names := list(filter(None, map(plain_term, resources)))):
            raise OpineryError("name a resource, such as 'ink'")
        if options.get("per") is not None:
            require_one_of("per", options["per"], PERS)
        return cls(names, **options)

    def possible_terms(self, synonyms: Mapping[str, str]) -> set[str]:
        """The only ones whose mentions `terms` needs."""
        names = [name.split() for name in self.resources]
        forms = {form for words in names for start in range(len(words)) for form in spellings(" ".join(words[start:]))}
        return forms | {synonyms[form] for form in forms if form in synonyms}

    def unknown(self, domains: Collection[Mapping[str, int]], synonyms: Mapping[str, str]) -> list[str]:
        """The resources that are in no domain's mentions."""
        return [name for name in self.resources if not any(find_term(name, each, synonyms) for each in domains)]

    def terms(self, mentions: Mapping[str, int], synonyms: Mapping[str, str]) -> list[str]:
        return list(dict.fromkeys(filter(None, (find_term(name, mentions, synonyms) for name in self.resources))))


class DomainFacts(NamedTuple):
    mentions: Mapping[str, int]  # of every term
    totals: DomainTotals  # at least its reviews, and its verdicts on the question's terms


class ProductReport(NamedTuple):
    rows: list[ProductRow | TrendRow]
    notes: list[str]  # if there are no rows, they say why


class PeriodReport(NamedTuple):
    rows: list[PeriodRow]  # latest first
    notes: list[str]


class RankedDomain(NamedTuple):
    """The slow part of an answer. It depends on a question's terms and months, and on whether it has a `per`."""

    ranking: ProductRanking | None
    notes: list[str]


def report_products(
    question: ProductQuestion, domains: Mapping[str, DomainFacts], synonyms: Mapping[str, str]
) -> ProductReport:
    if not any(facts.totals.reviews for facts in domains.values()):
        return ProductReport([], [NO_REVIEWS])
    ranked = [
        rank_domain(question, domain, terms, totals)
        for domain, (mentions, totals) in domains.items()
        if (terms := question.terms(mentions, synonyms))
    ]
    all_mentions = [facts.mentions for facts in domains.values()]
    return report_ranked(question, ranked, not_spoken_of(question.unknown(all_mentions, synonyms), all_mentions))


def rank_domain(question: ProductQuestion, domain: str, terms: Sequence[str], totals: DomainTotals) -> RankedDomain:
    if not any(totals.verdicts.get(term) for term in terms):
        return RankedDomain(None, [f"{domain}: no review praises or blames a product for {' or '.join(terms)}."])
    ranking = ProductRanking(domain, terms, totals, question.months, timed_only=question.per is not None)
    return RankedDomain(ranking, [f"{domain}: {note}" for note in _left_out(question, totals)])


def report_ranked(question: ProductQuestion, domains: Sequence[RankedDomain], notes: Sequence[str]) -> ProductReport:
    rows = chain.from_iterable(_rows(question, ranking) for ranking, _ in domains if ranking)
    return ProductReport(
        list(islice(rows, question.max_rows)), [*notes, *(note for domain in domains for note in domain.notes)]
    )


def report_periods(
    domain: str, product: str | None, counts: Mapping[int | None, Sequence[int]], months: Months, per: Per
) -> PeriodReport:
    """`counts` are as `DomainTotals.month_counts` gives them."""
    if not counts:
        return PeriodReport([], [NO_REVIEWS if product is None else f"{domain}: no review names {product!r}."])
    periods = by_period({month: each for month, each in counts.items() if month in months}, per)
    notes = _left_out_by_time(Counter({month: reviews for month, (reviews, *_) in counts.items()}), months)
    return PeriodReport(
        [PeriodRow(period, *each) for period, each in reversed(periods)], [f"{domain}: {note}" for note in notes]
    )


def not_spoken_of(names: Sequence[str], domains: Iterable[Mapping[str, int]]) -> list[str]:
    """A note on each unknown resource, with hints from the domains' mentions."""
    mentions = sum(map(Counter, domains), Counter[str]()) if names else {}
    notes = []
    for name in names:
        near = near_terms(name, mentions)
        hint = f" Did you mean {' or '.join(map(repr, near))}?" if near else ""
        notes.append(f"No review speaks of using {name!r}.{hint}")
    return notes


def _rows(question: ProductQuestion, ranking: ProductRanking) -> Iterable[ProductRow | TrendRow]:
    rows = islice(ranking.rows(worst=question.worst), question.limit and min(question.limit, sys.maxsize))
    if (per := question.per) is None:
        return rows
    return chain.from_iterable(ranking.trend(row.product, per) for row in rows)


def _left_out(question: ProductQuestion, totals: DomainTotals) -> Iterator[str]:
    by_month = totals.months()
    if question.per or question.months.is_bounded:
        yield from _left_out_by_time(by_month, question.months)
        by_month = Counter({month: count for month, count in by_month.items() if month and month in question.months})
    if reviews := by_month.total():
        unnamed = sum(totals.reviews[None, month] for month in by_month)
        ending = ", so there is none to rank: give them a `product` field." if unnamed == reviews else "."
        yield f"{unnamed:,} of {reviews:,} reviews named no product{ending}"


def _left_out_by_time(reviews: Counter[int | None], months: Months) -> Iterator[str]:
    yield without_time(reviews[None], reviews.total())
    timed = [month for month in reviews if month is not None]
    if timed and not any(month in months for month in timed):
        first, last = (period_name(month, "month") for month in (min(timed), max(timed)))
        yield f"no review is from that time: they run from {first} to {last}."


def without_time(untimed: int, reviews: int) -> str:
    return f"{untimed:,} of {reviews:,} reviews had no time{', and so did not count' if untimed else ''}."
