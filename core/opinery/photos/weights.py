"""The adjective weighting model (section 4.3, Eq. 1): the rarer an adjective, the stronger."""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import linear_regression

import numpy as np

from opinery.base.arrays import Ints
from opinery.base.errors import OpineryError
from opinery.base.rows import MILLION
from opinery.model.folder import Model, numbers_file
from opinery.photos.counts import RegionCounts
from opinery.text.vocabulary import Vocabulary, WordTable

WEIGHTS_FILE = "weights.tsv"
_MAX_WEIGHT = 100  # far above any that Eq. 1 gives, and far below where sums would overflow
_FEWEST_FOR_A_SLOPE = 50  # words; the paper too leaves out a region that has too few
_NAMES_SHOWN = 3
_ZIPF = "Zipf slope"


class Weights:
    """A model's strengths, in millionths and without their sign. An unknown word weighs 1."""

    def __init__(self, model: Model) -> None:
        weights = model.numbers(WEIGHTS_FILE)
        for word, weight in weights.items():
            if not 0 <= weight <= _MAX_WEIGHT:
                raise OpineryError(f"give {word!r} a weight from 0 to {_MAX_WEIGHT} in the model's {WEIGHTS_FILE}")
        above_one = {word: round(weight * MILLION) - MILLION for word, weight in weights.items()}
        self._above_one = WordTable(above_one, np.int64)  # as a table gives 0 for an unknown word

    def of(self, vocabulary: Vocabulary, words: Ints) -> Ints:
        weights: Ints = vocabulary.look_up(self._above_one, words) + MILLION
        return weights


def strengths(regions: Sequence[Mapping[str, int]]) -> dict[str, float]:
    """Eq. 1 without the sign, on each word's ratio averaged over the regions.

    Where a region lacks the word, the ratio is that of its rarest word.
    """
    extremes = [(counts, max(counts.values()), min(counts.values())) for counts in regions]

    def mean_ratio(word: str) -> float:
        return math.fsum(most / counts.get(word, least) for counts, most, least in extremes) / len(regions)

    return {word: math.log10(mean_ratio(word) + 1) for word in set().union(*regions)}


def zipf_slope(counts: Iterable[int]) -> float | None:
    """Section 4.2: the least-squares slope of log frequency on log rank. Eq. 1 assumes about -1."""
    frequencies = [math.log(count) for count in sorted(counts, reverse=True)]
    if len(frequencies) < _FEWEST_FOR_A_SLOPE:
        return None
    return linear_regression([math.log(rank + 1) for rank in range(len(frequencies))], frequencies).slope


def weights_file(regions: Sequence[RegionCounts]) -> bytes:
    rows = sorted(strengths(regions).items(), key=lambda row: (row[1], row[0]))
    heading = "\n# ".join(["Each adjective's strength by Eq. 1. `fit` writes this file.", *map(_zipf_note, regions)])
    return numbers_file(heading, rows)


def zipf_notes(model: Model) -> list[str]:
    """A line for each region that the model's weights were fitted to."""
    return [line.removeprefix("# ") for line in model.text(WEIGHTS_FILE).splitlines() if line.startswith(f"# {_ZIPF}")]


def _zipf_note(counts: RegionCounts) -> str:
    # repr keeps a name on its line.
    names = ", ".join(repr(name) if name else "comments with no region" for name in counts.names[:_NAMES_SHOWN])
    if len(counts.names) > _NAMES_SHOWN:
        names += f" and {len(counts.names) - _NAMES_SHOWN:,} more"
    slope = zipf_slope(counts.values())
    found = f"none, as it takes {_FEWEST_FOR_A_SLOPE} words" if slope is None else f"{slope:.3f}"
    return f"{_ZIPF} for {names} ({len(counts):,} words): {found}"
