"""Finds the term that a user means by a resource's name, with no tagger."""

from collections.abc import Mapping
from difflib import get_close_matches

# A plural's ending, and what may stand in its place. Wrong guesses are harmless, as no review has them.
_ENDINGS = ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("data", "datum"), ("media", "medium")
_NEAR_MATCHES = 3
_VERY_ALIKE = 0.8  # beside such a match, looser ones are noise


def plain_term(typed: str) -> str:
    return " ".join(typed.lower().split())


def spellings(term: str) -> list[str]:
    """The term, and what its singular might be."""
    return [term, *(term.removesuffix(plural) + singular for plural, singular in _ENDINGS if term.endswith(plural))]


def find_term(typed: str, mentions: Mapping[str, int], synonyms: Mapping[str, str]) -> str | None:
    """The whole phrase if reviews have it, or else its longest ending that they have: "printer inks" is "ink"."""
    words = typed.split()
    for start in range(len(words)):
        forms = spellings(" ".join(words[start:]))
        if known := [term for form in forms for term in (synonyms.get(form), form) if term and term in mentions]:
            return max(known, key=mentions.__getitem__)
    return None


def near_terms(typed: str, mentions: Mapping[str, int]) -> list[str]:
    """Terms that share a word with it, the commonest first, and then those that are spelt like it."""
    words = {form for word in typed.split() for form in spellings(word)}
    sharing = sorted((term for term in mentions if words & set(term.split())), key=lambda term: (-mentions[term], term))
    alike = get_close_matches(typed, mentions, cutoff=_VERY_ALIKE) or get_close_matches(typed, mentions)
    return list(dict.fromkeys([*sharing, *alike]))[:_NEAR_MATCHES]
