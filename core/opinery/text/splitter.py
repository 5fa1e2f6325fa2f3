"""Splits runs of non-space characters into tokens, with spaCy's English rules."""

import re
from collections.abc import Iterator

from spacy.lang.en import English
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
from spacy.vocab import Vocab

FILLER = "\u2060"  # takes up room in a cleaned text, so that spans stay true, but is no part of any word
_INVISIBLE = f"{FILLER}\u00ad\u200b-\u200f\ufe0e\ufe0f\ufeff\U0001f3fb-\U0001f3ff"  # and emoji skin tones
_VISIBLE = re.compile(f"[^{_INVISIBLE}]")
_HAS_INVISIBLE = re.compile(f"[{_INVISIBLE}]")
_GLUED = re.compile(  # where a space was lost
    r"""
      (?<=[a-z]{3})(?=[A-Z][a-z])                               # makerThis
    | (?<=[A-Za-z]{2}[.,:;])(?=[A-Za-z]{2}|[0-9]|[AaIi]$)       # fast.battery
    | (?<=[0-9%)][.,])(?=[A-Za-z]{2})                           # 20%.update
    | (?<=[!?])(?=\w) | (?<=\w\))(?=\w) | (?<=\w)(?=\(\w\w)     # good!and, 1)heat, drains(fast)
    | (?<=[A-Za-z]{2})(?=[-/]+$) | (?<=^[-/])(?=[A-Za-z]{2})    # dealer-, -battery
    """,
    re.VERBOSE,
)
_LONGEST_PART = 48  # spaCy's time grows with the square of a run's length
_PLAIN_APOSTROPHES = str.maketrans("’‘´`", "''''")
_CONTRACTED = {"n't": "not", "nt": "not", "ca": "can", "wo": "will", "sha": "shall", "ai": "is", "m": "am"}
_CLITICS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "n't": "not"}


class Splitter:
    def __init__(self) -> None:
        rules = English.Defaults
        self._exceptions = rules.tokenizer_exceptions
        self._tokenizer = Tokenizer(
            Vocab(),
            rules={run: parts for run, parts in self._exceptions.items() if run == run.lower()},
            prefix_search=compile_prefix_regex(rules.prefixes or ()).search,
            suffix_search=compile_suffix_regex(rules.suffixes or ()).search,
            infix_finditer=compile_infix_regex(rules.infixes or ()).finditer,
        )

    def split(self, run: str) -> list[tuple[str, str, int, int]]:
        """The form, word, start and end of each token."""
        if run.isascii() or not _HAS_INVISIBLE.search(run):
            return list(self._split_visible(run))
        places = [match.start() for match in _VISIBLE.finditer(run)]
        tokens = self._split_visible(_HAS_INVISIBLE.sub("", run))
        return [(form, word, places[start], places[end - 1] + 1) for form, word, start, end in tokens]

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
        if part.isascii() and part.isalpha() and part not in self._exceptions:
            return [(part, part)]
        spellings = [token.text for token in self._tokenizer(part)]
        in_contraction = "n't" in spellings or "nt" in spellings or part == "im"
        spelt_out = _CONTRACTED if in_contraction and len(spellings) > 1 else _CLITICS
        return [(spelling, spelt_out.get(spelling, spelling)) for spelling in spellings]
