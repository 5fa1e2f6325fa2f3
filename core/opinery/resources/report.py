"""Answers a question about products, from a file's totals or a deployment's, and says what the answer leaves out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from opinery.errors import OpineryError, require_one_of
from opinery.resources.lookup import find_term, near_terms, plain_term
from opinery.resources.periods import ALL_TIME, PERS, Months, Per, period_name
from opinery.resources.products import product_trends, rank_products
from opinery.resources.totals import DomainTotals
from opinery.rows import ProductRow, TrendRow


@dataclass(frozen=True)
class ProductQuestion:
    resources: Sequence[str]  # as the user names them
    worst: bool = False
    limit: int | None = None  # of products in a domain, so no trend is cut short
    months: Months = ALL_TIME
    per: Per | None = None

    @classmethod
    def of(cls, resources: Sequence[str], **options: Any) -> "ProductQuestion":
        """From a program's arguments, which nothing has checked yet."""
        if not (names := list(filter(None, map(plain_term, resources)))):
            raise OpineryError("name a resource, such as 'ink'")
        if options.get("per") is not None:
            require_one_of("per", options["per"], PERS)
        return cls(names, **options)

    def terms(self, mentions: Mapping[str, int], synonyms: Mapping[str, str]) -> list[str]:
        return list(dict.fromkeys(filter(None, (find_term(name, mentions, synonyms) for name in self.resources))))


class DomainFacts(NamedTuple):
    mentions: Mapping[str, int]  # of every term
    totals: DomainTotals  # at least its reviews, and its verdicts on the question's terms


class ProductReport(NamedTuple):
    rows: list[ProductRow | TrendRow]
    notes: list[str]  # if there are no rows, they say why


def report_products(
    question: ProductQuestion, domains: Mapping[str, DomainFacts], synonyms: Mapping[str, str]
) -> ProductReport:
    if not any(facts.totals.reviews for facts in domains.values()):
        return ProductReport([], ["There are no reviews."])
    rows: list[ProductRow | TrendRow] = []
    notes = list(_unknown_resources(question, domains, synonyms))
    for domain, (mentions, totals) in domains.items():
        if not (terms := question.terms(mentions, synonyms)):
            continue
        if any(totals.verdicts.get(term) for term in terms):
            rows += _rows(question, domain, terms, totals)
            notes += (f"{domain}: {note}" for note in _left_out(question, totals))
        else:
            notes.append(f"{domain}: no review praises or blames a product for {' or '.join(terms)}.")
    return ProductReport(rows, notes)


def _rows(
    question: ProductQuestion, domain: str, terms: Sequence[str], totals: DomainTotals
) -> Sequence[ProductRow | TrendRow]:
    if question.per is None:
        return rank_products(domain, terms, totals, worst=question.worst, months=question.months)[: question.limit]
    trends = product_trends(domain, terms, totals, question.per, worst=question.worst, months=question.months)
    return list(chain.from_iterable(trends[: question.limit]))


def _unknown_resources(
    question: ProductQuestion, domains: Mapping[str, DomainFacts], synonyms: Mapping[str, str]
) -> Iterator[str]:
    for name in question.resources:
        if not any(find_term(name, facts.mentions, synonyms) for facts in domains.values()):
            mentions = sum((Counter(facts.mentions) for facts in domains.values()), Counter[str]())
            near = near_terms(name, mentions)
            hint = f" Did you mean {' or '.join(map(repr, near))}?" if near else ""
            yield f"No review speaks of using {name!r}.{hint}"


def _left_out(question: ProductQuestion, totals: DomainTotals) -> Iterator[str]:
    shelves = totals.reviews
    if question.per or question.months.is_bounded:
        timed = [month for _, month in shelves if month is not None]
        yield without_time(sum(count for (_, month), count in shelves.items() if month is None), shelves.total())
        shelves = Counter({key: count for key, count in shelves.items() if key[1] and key[1] in question.months})
        if timed and not shelves:
            first, last = (period_name(month, "month") for month in (min(timed), max(timed)))
            yield f"no review is from that time: they run from {first} to {last}."
    if reviews := shelves.total():
        unnamed = sum(count for (product, _), count in shelves.items() if product is None)
        ending = ", so there is none to rank: give them a `product` field." if unnamed == reviews else "."
        yield f"{unnamed:,} of {reviews:,} reviews named no product{ending}"


def without_time(untimed: int, reviews: int) -> str:
    return f"{untimed:,} of {reviews:,} reviews had no time{', and so did not count' if untimed else ''}."
