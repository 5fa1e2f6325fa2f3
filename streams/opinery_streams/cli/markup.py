"""Marks spans of a text, so that they can be read with or without colour."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import click

from opinery_streams.cli.output import printable


class Mark(NamedTuple):
    start: int
    end: int
    colour: str
    label: str | None = None  # in place of its number


def marked_up(text: str, marks: Sequence[Mark]) -> str:
    """Each span reads `[like this](1)`, numbered in the order given. Spans may overlap, but not be empty."""
    opening: defaultdict[int, list[int]] = defaultdict(list)
    closing: defaultdict[int, list[int]] = defaultdict(list)
    for number, mark in sorted(enumerate(marks, 1), key=lambda pair: pair[1].start - pair[1].end):
        opening[mark.start].append(number)
        closing[mark.end].append(number)
    parts: list[str] = []
    colours: dict[int, str] = {}  # of the open marks, innermost last
    for start, end in pairwise([*sorted({0, *opening, *closing}), len(text)]):
        for number in reversed(closing[start]):
            label = marks[number - 1].label
            parts.append(click.style("]" if label == "" else f"]({label or number})", fg=colours.pop(number)))
        for number in opening[start]:
            colours[number] = marks[number - 1].colour
            parts.append(click.style("[", fg=colours[number]))
        words = "\n".join(map(printable, text[start:end].replace("\r\n", "\n").split("\n")))
        parts.append(click.style(words, fg=next(reversed(colours.values()))) if colours else words)
    return "".join(parts).rstrip("\n")
