"""Reads the figures of one sentence."""

from collections.abc import Iterator
from typing import NamedTuple

from opinery.reviews.figures.amounts import Amount, find_amounts
from opinery.reviews.figures.measures import Measure, Pattern, Scope

_REACH = 100  # characters on each side of an amount. Patterns see no more, so time is linear
_CLOSE = 60  # for those that must end where the amount starts


class Statement(NamedTuple):
    value: float  # in the standard unit
    condition: int | None  # which of the measure's
    start: int  # of the amount and its unit, in the sentence
    end: int


def find_statements(sentence: str, measure: Measure, scope: Scope) -> list[Statement]:
    """The reviewer's own figures in a lower-cased sentence. A lone one takes a condition from further off."""
    statements = list(_own_statements(sentence, measure, scope))
    if len(statements) == 1 and (lone := statements[0]).condition is None:
        return [lone._replace(condition=_only_condition_near(_Place(sentence, lone.start, lone.end), measure))]
    return statements


def _own_statements(sentence: str, measure: Measure, scope: Scope) -> Iterator[Statement]:
    read_to = 0
    for amount in find_amounts(sentence):
        if amount.start < read_to or not (found := _in_standard_unit(sentence, amount, measure)):
            continue
        value, end = found
        place = _Place(sentence, amount.start, end)
        condition, condition_end = _condition(place, read_to, measure)
        read_to = condition_end
        if measure.range[0] <= value <= measure.range[1] and _is_own(place, condition_end, measure, scope):
            yield Statement(value, condition, amount.start, end)


class _Place(NamedTuple):
    sentence: str
    start: int
    end: int

    def follows(self, pattern: Pattern | None, earliest: int = 0) -> bool:
        earliest = max(earliest, self.start - _CLOSE)
        return bool(pattern and pattern.at_end.search(self.sentence, earliest, self.start))

    def end_with(self, pattern: Pattern | None) -> int | None:
        """Where the pattern ends, if it comes next."""
        match = pattern.at_start.match(self.sentence, self.end, self.end + _REACH) if pattern else None
        return match.end() if match else None

    def is_near(self, pattern: Pattern | None) -> bool:
        return bool(pattern and pattern.anywhere.search(self.sentence, max(self.start - _REACH, 0), self.end + _REACH))

    def last_end_of(self, pattern: Pattern) -> int:
        matches = pattern.anywhere.finditer(self.sentence, max(self.start - _REACH, 0), self.start)
        return max((match.end() for match in matches), default=0)


def _in_standard_unit(sentence: str, amount: Amount, measure: Measure) -> tuple[float, int] | None:
    """The value by the first form that fits, and where its unit ends."""
    place = _Place(sentence, amount.start, amount.end)
    for form in measure.forms:
        end = place.end_with(form.unit) if form.unit else amount.end
        if end and (not form.before or place.follows(form.before)) and (not form.near or place.is_near(form.near)):
            return form.times / amount.value if form.inverse else form.times * amount.value, end
    return None


def _condition(place: _Place, earliest: int, measure: Measure) -> tuple[int | None, int]:
    """Its number, and where the statement ends with it. Words before `earliest` belong to another figure."""
    for number, condition in enumerate(measure.conditions):
        if place.follows(condition.before, earliest):
            return number, place.end
    for number, condition in enumerate(measure.conditions):
        if end := place.end_with(condition.after):
            return number, end
    return None, place.end


def _only_condition_near(place: _Place, measure: Measure) -> int | None:
    near = [number for number, condition in enumerate(measure.conditions) if place.is_near(condition.near)]
    return near[0] if len(near) == 1 and not place.is_near(measure.mixed) else None


def _is_own(place: _Place, condition_end: int, measure: Measure, scope: Scope) -> bool:
    whole = place._replace(end=condition_end)
    return not (
        any(place.follows(it.unless_before) or whole.end_with(it.unless_after) for it in (measure, scope))
        or place.is_near(measure.unless_near)
        or ((others := place.last_end_of(scope.others)) and others >= place.last_end_of(scope.own))
    )
