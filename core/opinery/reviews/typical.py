"""The figures that reviews state, such as "24 mpg": their total, a product's typical one, and how it compares."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from statistics import median
from typing import NamedTuple, TypeAlias

from opinery.reviews.contribution import HUNDREDTHS, ReviewContribution
from opinery.totals.total import Additions, Total

Stated: TypeAlias = tuple[str | None, int | None, str, int]  # a product, a month, a unit, and hundredths of it
Measure: TypeAlias = tuple[str, str]  # a resource and a unit. Only figures of one measure are compared.
Histograms: TypeAlias = Mapping[Measure, Counter[int]]  # how many reviews state each value

# 1 if more is better. Figures in any other unit are shown, and leave the score alone.
_DIRECTIONS = {"mpg": 1, "hours": 1, "pages": 1, "cups": 1, "loads": 1, "litres": -1, "kWh": -1, "minutes": -1}


def _stated(reviews: Sequence[ReviewContribution]) -> Additions[Stated]:
    for review in reviews:
        for resource, unit, hundredths in review.figures:
            yield (resource, review.domain), (review.product, review.month, unit, hundredths), 1


FIGURES: Total[ReviewContribution, Stated, int] = Total("figures", Stated, int, _stated)


class Typical(NamedTuple):
    typical: float | None = None
    unit: str | None = None
    figures: int = 0


class Standing(NamedTuple):
    """How a product's figures compare with its domain's. Each has a place from -1, the worst, to 1, the best."""

    figures: int = 0
    places: float = 0  # summed
    domain_figures: int = 0


def pooled(parts: Iterable[Histograms]) -> Histograms:
    histograms: defaultdict[Measure, Counter[int]] = defaultdict(Counter)
    for part in parts:
        for measure, values in part.items():
            histograms[measure].update(values)
    return dict(histograms)


def typical(histograms: Histograms) -> Typical:
    """The median, in the measure that has the most figures."""
    if not histograms:
        return Typical()
    _, unit = measure = _commonest(histograms)
    values = histograms[measure]
    return Typical(median(values.elements()) / HUNDREDTHS, unit, values.total())


def standings(products: Mapping[str | None, Histograms]) -> dict[str | None, Standing]:
    """By rank, so a wild figure counts no more than the best true one."""
    domain = pooled(products.values())
    leads = {measure: _leads(values) for measure, values in domain.items()}
    sizes = {measure: values.total() for measure, values in domain.items()}
    found = {}
    for product, histograms in products.items():
        _, unit = measure = _commonest(histograms)
        if direction := _DIRECTIONS.get(unit):
            values, size = histograms[measure], sizes[measure]
            lead = sum(leads[measure][value] * count for value, count in values.items())
            found[product] = Standing(values.total(), direction * lead / size, size)
    return found


def _commonest(histograms: Histograms) -> Measure:
    return max(sorted(histograms), key=lambda measure: histograms[measure].total())


def _leads(values: Counter[int]) -> dict[int, int]:
    """For each value, how many figures are below it, less how many are above."""
    rising, size = sorted(values), values.total()
    up_to = accumulate(values[value] for value in rising)
    return {value: 2 * reached - values[value] - size for value, reached in zip(rising, up_to, strict=True)}
