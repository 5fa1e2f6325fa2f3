"""Sentences with marks on some of their words: those that a model wrote, and real ones that it labelled."""

import random
import re
from pathlib import Path
from typing import NamedTuple

from training.aspects.candidates import fingerprint

DATA = Path(__file__).parent / "data"
PRAISE, COMPLAINT, OTHER_PRODUCT = "+-~"
_MARK = re.compile(r"(?:\[(?P<aspect>[^]]+)\]|(?P<word>\w+))(?P<sign>[-+~])(?!\w)")
_SUPPLIES = "ink toner paper water detergent soap oil salt coffee propane gas fuel electricity energy data memory"
_PIECES = "batteries filters bags pods cartridges blades pads refills capsules"
_RARE_SUPPLIES = "milk wax glue resin filament bleach sand thread butane kerosene coolant foil rice lotion paint gel"
_RARE_PIECES = "wipes liners discs needles sheets tablets wicks staples diapers tips brushes labels"
_SWAPS = {
    word: f"{common} {rare}".split()
    for common, rare in ((_SUPPLIES, _RARE_SUPPLIES), (_PIECES, _RARE_PIECES))
    for word in common.split()
}
# Where these stand, the context alone says that a noun is a resource.
_TELLING = re.compile(
    r"\b(us(es|ed|ing|age)|sav|wast|consum|through|eats?|drain|hog|guzzl|sips|burns|efficien|tak\w+ up|runs? out)", re.I
)


class Mark(NamedTuple):
    start: int
    end: int  # just past the start, if the mark is on one word
    sign: str
    is_aspect: bool = False


class Marked(NamedTuple):
    text: str
    marks: list[Mark]


def written(name: str) -> list[Marked]:
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [parsed(line) for line in lines if not line.startswith("#")]


def labelled(sentences: list[str]) -> dict[str, Marked | None]:
    """Those of the real sentences that have a label. It is None where readers would differ."""
    rows = (line.split("\t") for line in (DATA / "remarks-labelled.tsv").read_text(encoding="utf-8").splitlines())
    labels = {key: marks for key, *marks in rows}
    return {
        text: None if marks == ["?"] else Marked(text, [Mark(int(x[:-1]), int(x[:-1]) + 1, x[-1]) for x in marks])
        for text in sentences
        if (marks := labels.get(fingerprint(text))) is not None
    }


def renamed(sentence: Marked, dice: random.Random) -> Marked:
    """With another noun, real or made up, for each resource that its context gives away."""
    if not _TELLING.search(sentence.text):
        return sentence
    text, marks = sentence
    for number in range(len(marks)):
        start = marks[number].start
        old = re.split(r"\W", text[start:])[0].lower()
        if old in _SWAPS or old in ("battery", "space", "room", "power"):
            made_up = "".join(dice.choice("bcdfgklmnprstvz") + dice.choice("aeiou") for _ in range(dice.randint(2, 3)))
            new = made_up + dice.choice("nmltrdk") + "s" * (old in _PIECES.split())
            if old in _SWAPS and dice.random() < 0.6:
                new = dice.choice(_SWAPS[old])
            text = text[:start] + new + text[start + len(old) :]
            marks = [_moved(mark, len(new) - len(old)) if mark.start > start else mark for mark in marks]
    return Marked(text, [mark._replace(end=mark.start + 1) for mark in marks])


def joined(first: Marked, second: Marked, dice: random.Random) -> Marked:
    """As two clauses of one sentence."""
    opening = first.text.rstrip(".!") + dice.choice([", ", " and ", ", and ", ", but ", " but ", "; ", " - ", " "])
    rest = second.text if second.text.startswith("I ") else second.text[0].lower() + second.text[1:]
    return Marked(opening + rest, first.marks + [_moved(mark, len(opening)) for mark in second.marks])


def _moved(mark: Mark, by: int) -> Mark:
    return mark._replace(start=mark.start + by, end=mark.end + by)


def parsed(line: str) -> Marked:
    text, marks, place = "", [], 0
    for found in _MARK.finditer(line):
        text += line[place : found.start()]
        words, place = found["aspect"] or found["word"], found.end()
        marks.append(Mark(len(text), len(text) + len(words), found["sign"], bool(found["aspect"])))
        text += words
    return Marked(text + line[place:], marks)
