"""Reads a user's lexicon: a list of words and numbers, or the General Inquirer's spreadsheet."""

import csv
import io
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from opinery.base.errors import OpineryError
from opinery.photos.lexicon import sign

Row: TypeAlias = tuple[int, list[str]]  # a line's number and its cells

_DELIMITERS = "\t,; "  # the first that the first row holds; VADER's rows have commas between their tabs
_INQUIRER_COLUMNS = {"entry", "positiv", "negativ"}
_SHARE_OF_USES = re.compile(r"[|\s]*(\d{1,3})%")


class Lexicon(NamedTuple):
    valences: dict[str, float]
    left_out: int  # phrases, emoticons and other entries that are not one word


def read_lexicon(text: str, source: str) -> Lexicon:
    rows = _rows(text, source)
    heading = [cell.lower() for cell in rows[0][1]] if rows else []
    entries = _inquirer(heading, rows[1:]) if set(heading) >= _INQUIRER_COLUMNS else _plain(rows, source)
    valences = {word: valence for word, valence in entries.items() if word.isalpha()}
    if not any(valences.values()):
        raise OpineryError(
            f"{source} gives no word an orientation: write lines like `superb 1` and `dull -1`, "
            "or give the General Inquirer's columns Entry, Positiv and Negativ"
        )
    return Lexicon(valences, len(entries) - len(valences))


def _rows(text: str, source: str) -> list[Row]:
    lines = ["\n" if line.startswith("#") else line for line in io.StringIO(text, newline=None)]
    first = next(filter(None, map(str.strip, lines)), "")
    delimiter = next((each for each in _DELIMITERS if each in first), " ")
    reader = csv.reader(lines, csv.excel, delimiter=delimiter, skipinitialspace=True)
    rows = []
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if delimiter == " " and len(words := list(filter(None, cells))) > 2:
                cells = [" ".join(words[:-1]), words[-1]]  # a phrase, then its number
            if any(cells):
                rows.append((reader.line_num, cells))
    except csv.Error as error:
        raise OpineryError(f"line {reader.line_num} of {source} can't be read ({error}): check its quotes") from None
    return rows


def _plain(rows: Sequence[Row], source: str) -> dict[str, float]:
    """The first row may be a heading. Cells after the second are ignored, and a word's last row holds."""
    valences = {}
    for place, (line, cells) in enumerate(rows):
        try:
            valence = float(cells[1])
        except (IndexError, ValueError):
            valence = math.nan
        if math.isfinite(valence):
            valences[cells[0].lower()] = valence
        elif place:
            raise OpineryError(f"line {line} of {source} must be a word, then a number like 1 or -0.5")
    return valences


def _inquirer(heading: list[str], rows: Iterable[Row]) -> dict[str, float]:
    """A word's senses (FINE#1, FINE#2) vote, each with the share of its uses if its definition gives one."""
    votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for _, cells in rows:
        row = defaultdict(str, zip(heading, cells, strict=False))
        orientation = bool(row["positiv"]) - bool(row["negativ"])
        share = _SHARE_OF_USES.match(row["defined"])
        votes[row["entry"].partition("#")[0].lower()][orientation] += int(share[1]) if share else abs(orientation)
    return {
        word: sign(tally[1] - tally[-1])
        for word, tally in votes.items()
        if tally[1] != tally[-1] and max(tally[1], tally[-1]) >= tally[0]
    }
