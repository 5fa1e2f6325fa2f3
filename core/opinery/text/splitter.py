"""Splits runs of non-space characters into tokens: at lost spaces first, then by spaCy's English rules."""

import re
from collections.abc import Iterator

from opinery.text.emoji import EMOJI
from opinery.text.spellings import UNMARKED_CONTRACTIONS, PartTokenizer

FILLER = "\u2060"  # takes up room in a mended text, so that spans stay true, but is no part of any word
PADDING = "\u2063"  # likewise, but within the span of the character before it, which was sent in a longer form
_SKIN_TONES = "\U0001f3fb-\U0001f3ff"
_INVISIBLE = f"{FILLER}-\u2069\ud800-\udfff\u00ad\u200b-\u200f\u202a-\u202e\ufe0e\ufe0f\ufeff{_SKIN_TONES}"
_VISIBLE = re.compile(f"[^{_INVISIBLE}]{PADDING}*")
_HAS_INVISIBLE = re.compile(f"[{_INVISIBLE}]")
_GLUED = re.compile(  # where a space was lost
    r"""
      (?<=[a-z]{3})(?=[A-Z][a-z])                               # makerThis
    | (?<=[A-Za-z]{2}[.,:;])(?=[A-Za-z]{2}|[0-9]|[AaIi]$)       # fast.battery
    | (?<=[A-Za-z]{2}[.:])(?=-[A-Za-z]) | (?<=^\.)(?=[A-Za-z]{2})  # power.-Cleans, .To
    | (?<=[0-9%)][.,])(?=[A-Za-z]{2})                           # 20%.update
    | (?<=[a-z]{4})(?=[0-9][.)]?$)                              # electricity4.
    | (?<=[!?])(?=\w) | (?<=\w\))(?=\w) | (?<=\w)(?=\(\w\w)     # good!and, 1)heat, drains(fast)
    | (?<=[A-Za-z]{2})(?=[-/]+$) | (?<=(?<![^.:])[-/])(?=[A-Za-z]{2})  # dealer-, -battery
    """
    f"| (?={EMOJI}) | (?<={EMOJI})",
    re.VERBOSE,
)
_LONGEST_PART = 48  # spaCy's time grows with the square of a run's length
_SIMPLE = re.compile(r"([A-Za-z][a-z]{2,40}+|[A-Z]{3,40}+)([.,!?:;)]?)")  # half of all distinct runs
_PLAIN_APOSTROPHES = str.maketrans("’‘´`", "''''")
_CONTRACTED = {"n't": "not", "nt": "not", "ca": "can", "wo": "will", "sha": "shall", "ai": "is", "m": "am"}
_CLITICS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "n't": "not"}


class Splitter:
    def __init__(self) -> None:
        self._spellings = PartTokenizer()

    def split(self, run: str) -> list[tuple[str, str, int, int]]:
        """The form, word, start and end of each token."""
        if (simple := _SIMPLE.fullmatch(run)) and (word := simple[1].lower()) not in UNMARKED_CONTRACTIONS:
            end, mark = simple.end(1), simple[2]
            token = simple[1], word, 0, end
            return [token, (mark, mark, end, end + 1)] if mark else [token]
        if run.isascii() or not _HAS_INVISIBLE.search(run):
            return list(self._split_visible(run))
        spans = [match.span() for match in _VISIBLE.finditer(run)]
        tokens = self._split_visible(_HAS_INVISIBLE.sub("", run))
        return [(form, word, spans[start][0], spans[end - 1][1]) for form, word, start, end in tokens]

    def _split_visible(self, run: str) -> Iterator[tuple[str, str, int, int]]:
        start = 0
        for part in _GLUED.split(run):
            # "İ" is the one letter whose lower case is longer, which would shift the spans.
            part = part.replace("İ", "i").lower().translate(_PLAIN_APOSTROPHES)
            for cut in range(0, len(part), _LONGEST_PART):
                for spelling, word in self._words(part[cut : cut + _LONGEST_PART]):
                    end = start + len(spelling)
                    yield run[start:end], word, start, end
                    start = end

    def _words(self, part: str) -> list[tuple[str, str]]:
        spellings = self._spellings(part)
        in_contraction = "n't" in spellings or "nt" in spellings or part == "im"
        spelt_out = _CONTRACTED if in_contraction and len(spellings) > 1 else _CLITICS
        return [(spelling, spelt_out.get(spelling, spelling)) for spelling in spellings]
