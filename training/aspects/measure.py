"""F1 against people's labels."""

import re

import numpy as np

from opinery.base.arrays import Floats, after, before
from training.aspects.sets import BEGIN, INSIDE, OUTSIDE, POLARITIES, Labelled, Row


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True), dtype=np.float32)
    return odds / odds.sum(axis=-1, keepdims=True)


def found_aspects(part: Labelled, span: Floats, polarity: Floats) -> list[list[Row]]:
    """Each row's aspects, from each token's probabilities."""
    tokens = part.tokens
    within = (1 - span[:, OUTSIDE] > 0.5) & ~tokens.boundary
    begins = within & (~before(within) | (span[:, BEGIN] > span[:, INSIDE]))
    ends = within & (~after(within) | after(begins))
    found: list[list[Row]] = [[] for _ in part.rows]
    for first, last in zip(np.flatnonzero(begins), np.flatnonzero(ends), strict=True):
        text, start, end = tokens.text[first], int(tokens.start[first]), int(tokens.end[last])
        opinion = POLARITIES[polarity[first : last + 1].sum(axis=0).argmax()]
        found[text].append(
            {"term": part.rows[text]["text"][start:end], "start": start, "end": end, "polarity": opinion}
        )
    return found


def head_word_f1(part: Labelled, found: list[list[Row]]) -> float:
    """Praise and complaints, by the last word of the aspect."""

    def keys(rows: list[list[Row]]) -> set[object]:
        return {
            (number, _head(aspect["term"]), aspect["polarity"])
            for number, aspects in enumerate(rows)
            for aspect in aspects
            if aspect["polarity"] in ("praise", "complaint")
        }

    return _f1(keys([row["aspects"] for row in part.rows]), keys(found))


def exact_f1(part: Labelled, found: list[list[Row]]) -> float:
    """The published measure: the very span, with neutral aspects too."""

    def keys(rows: list[list[Row]]) -> set[object]:
        return {
            (number, aspect["start"], aspect["end"], aspect["polarity"])
            for number, aspects in enumerate(rows)
            for aspect in aspects
            if aspect["polarity"]
        }

    return _f1(keys([row["aspects"] for row in part.rows]), keys(found))


def summary(name: str, part: Labelled, found: list[list[Row]]) -> str:
    has_spans = all("start" in aspect for row in part.rows for aspect in row["aspects"])
    return f"{name} {head_word_f1(part, found):.3f}" + (f" (exact {exact_f1(part, found):.3f})" if has_spans else "")


def _head(term: str) -> str:
    return re.sub(r"(ies|y|es|e|s)$", "", term.lower().rpartition(" ")[2])


def _f1(wanted: set[object], found: set[object]) -> float:
    return 2 * len(wanted & found) / (len(wanted) + len(found))
