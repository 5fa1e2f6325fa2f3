"""The two parts that read comments, and how they work together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from opinery.base.arrays import Ints
from opinery.base.events import Comment
from opinery.model.folder import Combine
from opinery.photos.opinions import ScoredWords


class OpinionFinder(Protocol):
    def find(self, texts: Sequence[str]) -> ScoredWords:
        """A text's opinions are the same alone and in any batch."""

    def fit(self, batches: Iterable[Sequence[Comment]]) -> dict[str, bytes]:
        """The model files that are learned from comments. Owners' and repeat comments are already gone."""


class QualityScorer(Protocol):
    def sums(self, opinions: ScoredWords) -> Ints:
        """A row for each text, with what `score` needs beside PO and GS, in millionths."""

    def score(self, comments: int, sums: Sequence[int]) -> float:
        """A photo's quality, from how many comments count and their totals: PO, GS, then this part's own."""


@dataclass(frozen=True)
class CommentPipeline:
    finder: OpinionFinder
    scorer: QualityScorer
    combine: Combine

    def read(self, texts: Sequence[str]) -> ScoredWords:
        opinions = self.finder.find(texts)
        return replace(opinions.combined(self.combine), more_sums=self.scorer.sums(opinions))

    def quality(self, comments: int, sums: Sequence[int]) -> float:
        return self.scorer.score(comments, sums)

    def fit(self, batches: Iterable[Sequence[Comment]]) -> dict[str, bytes]:
        return self.finder.fit(batches)
