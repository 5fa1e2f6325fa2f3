"""The parts that read reviews, and how they work together."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Protocol

from opinery.base.arrays import split_by
from opinery.base.events import Review
from opinery.reviews.aspects.merges import MERGES_FILE, proposed_merges
from opinery.reviews.figures.attach import attach_figures
from opinery.reviews.graph import link_name
from opinery.reviews.links import Links
from opinery.reviews.rules import Aspect, Findings, Solution, StatedFigure, Usage
from opinery.text.reader import Reader, TextBatch


class LinkFinder(Protocol):
    def find(self, batch: TextBatch, domains: Sequence[str]) -> Links:
        """A text's links are the same alone and in any batch."""


class Judge(Protocol):
    def judge(self, links: Links) -> Sequence[Usage | None]:
        """For each link, `links.usage(...)`, or None if it says nothing of use. Other texts never change it."""


class Ranker(Protocol):
    def solve(self, links: Mapping[str, int], previous: Mapping[str, float]) -> Solution:
        """Score one domain's terms. Neither `previous` nor the order of `links` changes the answer.

        It runs beside the other parts, on another thread or in another process.
        """

    def fit(self, links_by_domain: Mapping[str, Mapping[str, int]]) -> dict[str, bytes]:
        """The model files that are learned from counts of links."""


class AspectFinder(Protocol):
    def find(self, batch: TextBatch, domains: Sequence[str]) -> list[list[Aspect]]:
        """Each text's aspects, in the order of their words. They are the same alone and in any batch."""


class FigureFinder(Protocol):
    def find(self, batch: TextBatch) -> list[list[StatedFigure]]:
        """Each text's figures. They are the same alone and in any batch."""


@dataclass(frozen=True)
class ReviewPipeline:
    reader: Reader
    finder: LinkFinder
    judge: Judge
    ranker: Ranker
    aspects: AspectFinder
    figures: FigureFinder

    def read(self, texts: Sequence[str], domains: Sequence[str] | None = None) -> list[Findings]:
        """A text's domain decides what its resources and aspects are called."""
        batch = TextBatch(texts, self.reader)
        domains = domains or [""] * len(texts)
        links = self.finder.find(batch, domains)
        owners = links.tokens.text[links.first]
        names = split_by(owners, list(map(link_name, links.contexts, links.terms)), len(texts))
        usages = {link: usage for link, usage in enumerate(self.judge.judge(links)) if usage}
        aspects = self.aspects.find(batch, domains)
        by_text = split_by(owners[list(usages)], list(usages.values()), len(texts))
        findings = list(map(Findings, names, by_text, map(_in_agreement, aspects, by_text)))
        for its_findings, figures in zip(findings, self.figures.find(batch), strict=True):
            attach_figures(its_findings, figures)
        return findings

    def read_reviews(self, reviews: Sequence[Review]) -> list[Findings]:
        return self.read([review.text for review in reviews], [review.domain for review in reviews])

    def solve(self, links: Mapping[str, int], previous: Mapping[str, float]) -> Solution:
        return self.ranker.solve(links, previous)

    def fit(self, batches: Iterable[Sequence[Review]]) -> dict[str, bytes]:
        """The model files that are learned from reviews."""
        links: defaultdict[str, Counter[str]] = defaultdict(Counter)
        aspects: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for batch in batches:
            for review, findings in zip(batch, self.read_reviews(batch), strict=True):
                links[review.domain].update(findings.links)
                aspects[review.domain].update(found.aspect for found in findings.aspects)
        return self.ranker.fit(links) | ({MERGES_FILE: proposed_merges(aspects)} if any(aspects.values()) else {})


def _in_agreement(aspects: list[Aspect], usages: list[Usage]) -> list[Aspect]:
    """Where both read the same words, the usage decides: "doesn't use much power" is no complaint about power."""
    for usage in usages:
        if usage.polarity != "neutral":
            first, end = (bisect_left(aspects, at, key=attrgetter("start")) for at in (usage.start, usage.end))
            for aspect in aspects[first:end]:
                if end - first == 1 or aspect.aspect == usage.resource:
                    aspect.polarity = usage.polarity
    return aspects
