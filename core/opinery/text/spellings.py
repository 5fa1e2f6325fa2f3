"""Cuts lower-case text with no spaces as spaCy's English tokenizer does.

spaCy takes a second to import and is slow on each new string, so it is asked only about unusual ones.
"""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

_ASKING = "who what when where why how there"
_HOSTS = {  # the words that each clitic joins
    "m": "i",
    "s": f"he she that this {_ASKING}",
    "re": f"you we they who these those {_ASKING}",
    "ve": f"i you we they these those could might must should would not {_ASKING}",
    "d": f"i you he she it we they that this these those {_ASKING}",
    "ll": f"i you he she it we they that this these those {_ASKING}",
    "nt": "ca could do does did had may might must need ought sha should wo would ai are is was were have has dare",
}
_REAL_WORDS = frozenset("were whore ill hell shell well shed".split())
_UNMARKED = {
    host + clitic: [host, clitic]
    for clitic, hosts in _HOSTS.items()
    for host in hosts.split()
    if host + clitic not in _REAL_WORDS
} | {
    "cannot": ["can", "not"],
    "gonna": ["gon", "na"],
    "gotta": ["got", "ta"],
    "ima": ["i", "m", "a"],
    "yall": ["y", "all"],
}
_MARKED = {
    host + clitic: [host, clitic]
    for name, clitic in {"m": "'m", "re": "'re", "ve": "'ve", "d": "'d", "ll": "'ll", "nt": "n't"}.items()
    for host in _HOSTS[name].split()
}
_DOUBLY_CONTRACTED = frozenset(host + clitic + "ve" for clitic in ("d", "ll", "nt") for host in _HOSTS[clitic].split())
UNMARKED_CONTRACTIONS = frozenset(_UNMARKED) | _DOUBLY_CONTRACTED
_CONTRACTIONS = _UNMARKED | _MARKED

_ORDINARY = re.compile(
    r"""
    (?P<opening> [("'$£“]?+ )
    (?P<body> [a-z]++ (?: '[a-z]++ | (?:(?:[-/]|\.{2,}+)[a-z]++)++ | [0-9]++ )?+
            | [0-9]++ (?:[.,:/][0-9]++)*+ (?: st|nd|rd|th | (?:-[a-z]++)++ )?+ )
    (?P<closing> %?+ [)"”]?+ (?: \.{2,}+ | [.,:]?+ [!?]*+ ) (?: [)"”] [.,]?+ )?+ )
    """,
    re.VERBOSE,
)
_JOINT = re.compile(r"([-/]|\.{2,})(?=[a-z])")
_MARK = re.compile(r"\.+|.")
_DOUBTFUL = re.compile(  # what may be one of spaCy's abbreviations or emoticons
    r"(?<![a-z])(?:co|vs)\.|\):|:\)|8\)|0\.0|:[013]|\(o:|and/or|w/o|^'(?:s|d|ll|re|em|nuff|cause|co[sz]|cuz|bout)\b"
)


class PartTokenizer:
    def __call__(self, part: str) -> list[str]:
        return by_short_cut(part) or self.by_spacy(part)

    def by_spacy(self, part: str) -> list[str]:
        return [token.text for token in self._tokenizer(part)]

    @cached_property
    def _tokenizer(self) -> Callable[[str], Iterable[Any]]:
        from spacy.lang.en import English
        from spacy.tokenizer import Tokenizer
        from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
        from spacy.vocab import Vocab

        rules = English.Defaults
        tokenizer: Callable[[str], Iterable[Any]] = Tokenizer(
            Vocab(),
            rules={run: parts for run, parts in rules.tokenizer_exceptions.items() if run == run.lower()},
            prefix_search=compile_prefix_regex(rules.prefixes or ()).search,
            suffix_search=compile_suffix_regex(rules.suffixes or ()).search,
            infix_finditer=compile_infix_regex(rules.infixes or ()).finditer,
        )
        return tokenizer


def by_short_cut(part: str) -> list[str] | None:
    """The tokens of a word or number with ordinary punctuation around it, and None for anything else."""
    if len(part) == 1:
        return [part]
    ordinary = _ORDINARY.fullmatch(part)
    if not ordinary or _DOUBTFUL.search(part):
        return None
    opening, body, closing = ordinary.groups()
    words = _words(body)
    if not words or ("%" in closing and not body[-1].isdigit()):
        return None
    if closing.startswith(".") and len(words[-1]) == 1 and words[-1].isalpha():  # an initial
        return None
    return [*opening, *words, *_MARK.findall(closing)]


def _words(body: str) -> list[str] | None:
    if body in _CONTRACTIONS:
        return _CONTRACTIONS[body]
    if "'" in body:
        owner = body.removesuffix("'s")
        return [owner, "'s"] if owner != body and owner not in UNMARKED_CONTRACTIONS else None
    words = _JOINT.split(body)
    return words if UNMARKED_CONTRACTIONS.isdisjoint(words) else None
