"""The bipartite graph of verbs and noun terms."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from opinery.arrays import Floats, Ints


def link_name(verb: str, noun: str) -> str:
    return f"{verb}\t{noun}"


@dataclass(frozen=True)
class LinkGraph:
    """A sparse matrix of link counts. Nodes and links are sorted, so that float sums have one order."""

    verbs: list[str]
    nouns: list[str]
    verb: Ints  # of each link
    noun: Ints
    count: Floats

    @classmethod
    def from_counts(cls, links: Mapping[str, int]) -> "LinkGraph":
        """`links` is keyed by `link_name`. A link whose count has fallen to zero is no link."""
        live = {name: count for name, count in links.items() if count > 0}
        ends = "\t".join(live).split("\t") if live else []
        verbs, verb = _number(ends[0::2])
        nouns, noun = _number(ends[1::2])
        order = np.argsort(verb * len(nouns) + noun)
        count = np.fromiter(live.values(), np.float64, len(live))
        return cls(verbs, nouns, verb[order], noun[order], count[order])

    def sum_by_verb(self, link_values: Floats) -> Floats:
        return _sum_by(self.verb, link_values)

    def sum_by_noun(self, link_values: Floats) -> Floats:
        return _sum_by(self.noun, link_values)


def _number(names: list[str]) -> tuple[list[str], Ints]:
    distinct = sorted(set(names))
    numbers = {name: number for number, name in enumerate(distinct)}
    return distinct, np.fromiter(map(numbers.__getitem__, names), np.int64, len(names))


def _sum_by(nodes: Ints, values: Floats) -> Floats:
    return np.bincount(nodes, values).astype(np.float64, copy=False)
