"""The sentences whose aspects people labelled, as labels on Opinery's tokens.

Each set is `aspects/NAME.jsonl.gz` in the data folder. A line has `text` and `aspects`, each with `term`, `polarity`
(null if mixed) and, where the set gives them, `start` and `end`. They are the training parts of these public sets:

- laptop: SemEval-2014 Task 4 (Pontiki and others, 2014)
- restaurant: the same, then MAMS (Jiang and others, 2019)
- phone: M-ABSA in English, with its development part (Wu and others, 2025)
- gadget: the customer reviews of Hu and Liu (2004), and of Ding, Liu and Yu (2008)
- hotel, food: OATS (Chebolu and others, 2024)
"""

import gzip
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from opinery.base.arrays import Ints
from opinery.text.clean import clean
from opinery.text.tokenizer import Tokenizer
from opinery.text.tokens import Tokens

ELECTRONICS = "laptop", "phone", "gadget"
TRAINED = *ELECTRONICS, "hotel", "restaurant"
# The sets disagree on what an aspect is, so each has its own outputs. The pooled ones learn from all sets.
CONVENTIONS = *TRAINED, "pooled"
UNSEEN = "food"  # a whole domain that is only measured on
OUTSIDE, BEGIN, INSIDE = range(3)
POLARITIES = "praise", "complaint", "neutral"
UNKNOWN = -100  # in place of a label
_BLOCK, _HELD_OUT_EVERY = 20, 8  # neighbouring lines come from one review, so they are held out together

Row = dict[str, Any]


@dataclass
class Labelled:
    rows: list[Row]
    tokens: Tokens
    span: Ints
    polarity: Ints


def read_rows(file: Path) -> list[Row]:
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def training_part(data: Path, name: str) -> Labelled:
    return _labelled(_split(data, name)[0])


def development_part(data: Path, name: str) -> Labelled:
    return _labelled(_split(data, name)[1])


def sentence_spans(tokens: Tokens) -> tuple[Ints, Ints]:
    """The place of each sentence's first word, and its number of words."""
    boundaries = np.flatnonzero(tokens.boundary)
    return boundaries[:-1] + 1, np.diff(boundaries) - 1


def _split(data: Path, name: str) -> tuple[list[Row], list[Row]]:
    rows = read_rows(data / "aspects" / f"{name}.jsonl.gz")
    held_out = [row for number, row in enumerate(rows) if number // _BLOCK % _HELD_OUT_EVERY == 0]
    texts = {row["text"] for row in held_out}
    return [row for row in rows if row["text"] not in texts], held_out


def _labelled(rows: list[Row]) -> Labelled:
    tokens = Tokenizer()([clean(row["text"]) for row in rows])
    span, polarity = np.where(tokens.boundary, UNKNOWN, OUTSIDE), np.full(len(tokens), UNKNOWN)
    words = np.flatnonzero(~tokens.boundary)
    for row, places in zip(
        rows, np.split(words, np.searchsorted(tokens.text[words], range(1, len(rows)))), strict=True
    ):
        starts, ends = tokens.start[places], tokens.end[places]
        for aspect in sorted(row["aspects"], key=lambda aspect: -len(aspect["term"])):
            mentions = [places[(starts < end) & (ends > start)] for start, end in _mentions(row["text"], aspect)]
            free = [mention for mention in mentions if len(mention) and (span[mention] < BEGIN).all()]
            for mention in free[1:]:  # the set does not say which one was meant
                span[mention] = UNKNOWN
            if free:
                span[free[0]] = INSIDE
                span[free[0][0]] = BEGIN
                polarity[free[0]] = POLARITIES.index(aspect["polarity"]) if aspect["polarity"] else UNKNOWN
            elif mentions:  # labelled twice, with two opinions
                polarity[mentions[0]] = UNKNOWN
    return Labelled(rows, tokens, span, polarity)


def _mentions(text: str, aspect: Row) -> list[tuple[int, int]]:
    if "start" in aspect:
        return [(aspect["start"], aspect["end"])]
    return [found.span() for found in re.finditer(rf"(?<!\w){re.escape(aspect['term'])}(?:e?s)?(?!\w)", text, re.I)]
