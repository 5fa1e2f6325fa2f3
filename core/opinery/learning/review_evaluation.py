"""Section 4 of Zhang and Liu on any reviews: each method's precision, and how its solver converges."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Literal, TypeAlias

import msgspec

from opinery.analysis.analyzer import Analyzer, in_batches
from opinery.base.events import Review
from opinery.learning.baselines import PaperCounts
from opinery.model.folder import Model
from opinery.reviews.lookup import spellings
from opinery.reviews.paper import SEEDS_FILE, VERBS_FILE, stage_one
from opinery.reviews.ranking import rank_terms
from opinery.reviews.rules import Solution
from opinery.reviews.synonyms import read_synonyms
from opinery.text.reader import Reader

CUTS = 5, 10, 20
Solutions: TypeAlias = dict[str, dict[str, Solution]]  # by domain, and then by method


class Measurement(msgspec.Struct):
    measure: Literal["precision", "change"]
    method: str
    domain: str | None  # None for the average
    at: int  # a number of terms, or a step
    value: float


def solve_as_paper(
    model: Model, domains: Mapping[str, Sequence[Review]], on_batch: Callable[[int], object], *, refit: bool
) -> Solutions:
    """With `refit`, stage 1 runs on these reviews."""
    reader = Reader(model)
    counts = {domain: PaperCounts() for domain in domains}
    for domain, reviews in domains.items():
        for batch in in_batches(reviews):
            counts[domain].include(reader.tag(reader.tokenize([review.text for review in batch])))
            on_batch(len(batch))
    links = (link for found in counts.values() for link in found.triples)
    verb_scores = stage_one(links, model.terms(SEEDS_FILE)) if refit else model.numbers(VERBS_FILE)
    return {domain: found.solutions(verb_scores) for domain, found in counts.items()}


def solve_as_default(
    model: Model, domains: Mapping[str, Sequence[Review]], on_batch: Callable[[int], object]
) -> Solutions:
    rules = Analyzer(model).review_rules
    solutions = {}
    for domain, reviews in domains.items():
        links: Counter[str] = Counter()
        for batch in in_batches(reviews):
            links.update(link for found in rules.read([review.text for review in batch]) for link in found.links)
            on_batch(len(batch))
        solutions[domain] = {"default": rules.solve(links, {})}
    return solutions


def seed_terms(*models: Model) -> set[str]:
    """The seeds, under every name that a ranking may give them: their head nouns and their synonyms too."""
    seeds = {name for model in models for seed in model.terms(SEEDS_FILE) for name in (seed, seed.split()[-1])}
    synonyms = [pair for model in models for pair in read_synonyms(model).items()]
    seeds |= {term for other, term in synonyms if other in seeds}
    return seeds | {other for other, term in synonyms if term in seeds}


def without_seeds(terms: Iterable[str], seeds: set[str]) -> set[str]:
    return {term for term in terms if seeds.isdisjoint(spellings(term))}


def precisions(solutions: Solutions, truth: Mapping[str, Collection[str]], seeds: set[str]) -> list[Measurement]:
    """Seeds take no place in a ranking. A place that a short ranking leaves empty is a miss."""
    found: defaultdict[tuple[int, str], dict[str | None, float]] = defaultdict(dict)
    for domain, methods in solutions.items():
        true = {form for term in truth[domain] for form in spellings(term)}
        for method, solution in methods.items():
            hits = [term in true for term, _ in rank_terms(solution.scores) if term not in seeds]
            for cut in CUTS:
                found[cut, method][domain] = sum(hits[:cut]) / cut
    rows = [
        Measurement("precision", method, domain, cut, round(value, 6))
        for (cut, method), values in found.items()
        for domain, value in (values | {None: fmean(values.values())}).items()
    ]
    return sorted(rows, key=lambda row: row.at)


def changes(solutions: Solutions) -> list[Measurement]:
    return [
        Measurement("change", method, domain, step, change)
        for domain, methods in solutions.items()
        for method, solution in methods.items()
        for step, change in enumerate(solution.changes, 1)
    ]
