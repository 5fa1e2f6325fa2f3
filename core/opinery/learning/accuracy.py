"""Precision, recall and F1 of answers against labels."""

from collections.abc import Sequence, Set
from statistics import fmean
from typing import NamedTuple

import msgspec


class Comparison(NamedTuple):
    """What one text should have got, and what it got."""

    line: int
    text: str
    labelled: Set[str]
    found: Set[str]


class Accuracy(msgspec.Struct):
    """A figure is null if there is nothing to divide by."""

    measure: str
    texts: int
    labelled: int
    found: int
    right: int
    precision: float | None
    recall: float | None
    f1: float | None


class Miss(msgspec.Struct):
    measure: str
    line: int
    labelled: str
    found: str
    text: str


def accuracy(measure: str, comparisons: Sequence[Comparison]) -> Accuracy:
    """Every answer weighs the same."""
    labelled = sum(len(each.labelled) for each in comparisons)
    found = sum(len(each.found) for each in comparisons)
    right = sum(len(each.labelled & each.found) for each in comparisons)
    figures = _share(right, found), _share(right, labelled), _share(2 * right, labelled + found)
    return Accuracy(measure, len(comparisons), labelled, found, right, *figures)


def macro_accuracy(measure: str, comparisons: Sequence[Comparison]) -> Accuracy:
    """Every class that is labelled or found weighs the same, however rare. A class's null figure counts as 0."""
    classes = {name for each in comparisons for name in each.labelled | each.found}
    by_class = [accuracy(name, [_only(name, each) for each in comparisons]) for name in classes]
    means = {
        figure: round(fmean(getattr(row, figure) or 0 for row in by_class), 6) if by_class else None
        for figure in ("precision", "recall", "f1")
    }
    return msgspec.structs.replace(accuracy(measure, comparisons), **means)


def misses(measure: str, comparisons: Sequence[Comparison]) -> list[Miss]:
    return [
        Miss(measure, line, ", ".join(sorted(labelled)), ", ".join(sorted(found)), text)
        for line, text, labelled, found in comparisons
        if labelled != found
    ]


def _only(name: str, comparison: Comparison) -> Comparison:
    return comparison._replace(labelled=comparison.labelled & {name}, found=comparison.found & {name})


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 6) if whole else None
