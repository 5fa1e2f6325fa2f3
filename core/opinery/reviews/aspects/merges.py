"""Proposes lines for the file of aspect names, from the names that reviews gave."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from opinery.reviews.aspects.names import NAMES_FILE, OVERALL

MERGES_FILE = "aspect-merges.txt"
_FEWEST_MENTIONS = 3
_ENDINGS = "ing", "ed", "er", "s", "e"


def proposed_merges(mentions: Mapping[str, Counter[str]]) -> bytes:
    """In each domain, a name goes to a commoner one that is one of its words, or is spelt nearly alike."""
    lines = [f"# Names that may be one aspect. Copy the lines that you agree with to {NAMES_FILE}."]
    for domain, counts in sorted(mentions.items()):
        by_stem: dict[str, str] = {}
        others = defaultdict(list)
        for name in sorted(counts, key=lambda name: (-counts[name], name)):
            if counts[name] < _FEWEST_MENTIONS or name == OVERALL or not name.replace(" ", "").isalnum():
                continue
            stems = [_stem(name.replace(" ", "")), *map(_stem, reversed(name.split()))]
            if commoner := next((by_stem[stem] for stem in stems if stem in by_stem), None):
                others[commoner].append(name)
            else:
                by_stem[stems[0]] = name
        where = " ".join("".join(letter if letter.isalnum() else " " for letter in domain).split())
        lines += [f"{name}{f' ({where})' if where else ''}: {', '.join(names)}" for name, names in others.items()]
    return "\n".join([*lines, ""]).encode()


def _stem(word: str) -> str:
    return next((word.removesuffix(end) for end in _ENDINGS if word.endswith(end) and len(word) > len(end) + 3), word)
