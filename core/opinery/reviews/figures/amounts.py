"""Numbers as people write them: in digits or words, as ranges, and as "mid 20s"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_ONES = {word: value for value, word in enumerate([*_SMALL.split(), "eighteen", "nineteen"], 1)}
_TENS = {
    word: 10 * tens for tens, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)
}
_WORDS = _ONES | _TENS | {"couple": 2}
_SCALES = {"hundred": 100, "thousand": 1000}
_DECADES = {"teens": 10} | {f"{word[:-1]}ies": value for word, value in _TENS.items()}
_PLACES_IN_DECADE = {"low": 2, "lower": 2, "mid": 5, "middle": 5, "high": 8, "upper": 8}
_TIMES = "(?:day|hour|week|month)"  # which "a" can count

_NUMBER = (
    r"(?:\d{1,3},\d{3}|\d{1,5}(?:[.,]\d{1,2})?)(?![.,]?\d)"
    rf"|(?:(?:{'|'.join(_TENS)})[ -](?:{'|'.join(list(_ONES)[:9])})|{'|'.join(_WORDS)}|a(?= hundred| thousand))"
    rf"(?: (?:{'|'.join(_SCALES)}))?\b"
)
_PLACE = f"(?:{'|'.join(_PLACES_IN_DECADE)})"
_AMOUNT = re.compile(
    r"(?<![\w$£€₹#])(?<!\d[.,:])(?<!\d['/])(?:"
    rf"(?:(?P<place>{_PLACE})(?:[ /-]{{1,3}}(?:to[ -])?(?P<to_place>{_PLACE}))?[ -]{{0,2}})?"
    rf"(?P<decade>[1-6]0'?s|{'|'.join(_DECADES)})\b"
    rf"|(?P<half>(?:half|1/2)(?: an?| of an?| the)?)(?=[ -]{_TIMES})"
    rf"|(?P<one>an?(?: full| whole)?|all|full|whole|entire)(?= {_TIMES}\b)"
    rf"|(?:(?P<between>between) )?(?P<low>{_NUMBER})(?P<and_half> 1/2| and (?:a )?half)?"
    rf"(?:(?: ?(?:-{{1,2}}|~|to|or) ?|(?(between) (?:and|&) |/(?=\d\d\b)))(?P<high>{_NUMBER}))?"
    r"(?:\+|-?ish\b| of\b)?"
    r")"
)
_MARKS = frozenset([*_WORDS, *_SCALES, *_DECADES, "day", "hour", "week", "month"])
_WIDEST_RANGE = 4  # times its low end


class Amount(NamedTuple):
    value: float
    start: int
    end: int


def may_be_amount(word: str) -> bool:
    """Every amount has such a word, or is followed by one."""
    return any(map(str.isdigit, word)) or not _MARKS.isdisjoint(word.split("-"))


def find_amounts(sentence: str) -> Iterator[Amount]:
    """Those of a lower-cased sentence. A range counts as its middle.

    >>> [amount.value for amount in find_amounts("22-25, the low 30s, two and a half, 1,500 or half a day")]
    [23.5, 32.0, 2.5, 1500.0, 0.5]
    """
    for match in _AMOUNT.finditer(sentence):
        if value := _value(match):
            yield Amount(value, *match.span())


def _value(match: re.Match[str]) -> float | None:
    if decade := match["decade"]:
        places = [_PLACES_IN_DECADE[place] for place in match.group("place", "to_place") if place] or [5]
        return (_DECADES.get(decade) or int(decade[:2])) + sum(places) / len(places)
    if not match["low"]:
        return 0.5 if match["half"] else 1.0
    low = _number(match["low"]) + (0.5 if match["and_half"] else 0)
    low, high = sorted([low, _number(match["high"]) if match["high"] else low])
    return (low + high) / 2 if high <= _WIDEST_RANGE * low else None


def _number(written: str) -> float:
    if written[0].isdigit():
        return float(re.sub(r",(?=\d{3})", "", written).replace(",", "."))
    words = re.split("[ -]", written)
    return float((sum(_WORDS.get(word, 0) for word in words) or 1) * _SCALES.get(words[-1], 1))
