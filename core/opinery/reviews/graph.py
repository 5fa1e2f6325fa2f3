"""The bipartite graph of verbs and noun terms."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from opinery.base.arrays import Bools, Floats, Ints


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
        count = np.fromiter(links.values(), np.float64, len(links))
        live = count > 0
        ends = "\t".join(compress(links, live.tolist())).split("\t") if live.any() else []
        verbs, verb = _number(ends[0::2])
        nouns, noun = _number(ends[1::2])
        order = np.argsort(verb * len(nouns) + noun)
        return cls(verbs, nouns, verb[order], noun[order], count[live][order])

    @cached_property
    def weight(self) -> Floats:
        """Of each link, such that many contexts count for more than one repeated."""
        return np.sqrt(self.count)

    def verb_in(self, verbs: Container[str]) -> Bools:
        """For each link."""
        return np.fromiter(map(verbs.__contains__, self.verbs), np.bool_).take(self.verb)

    def noun_in(self, nouns: Container[str]) -> Bools:
        """For each link."""
        return np.fromiter(map(nouns.__contains__, self.nouns), np.bool_).take(self.noun)

    def sum_by_verb(self, link_values: Floats) -> Floats:
        return _sum_by(self.verb, link_values)

    def sum_by_noun(self, link_values: Floats) -> Floats:
        return _sum_by(self.noun, link_values)

    def max_by_noun(self, link_values: Floats) -> Floats:
        """Of values that are not negative."""
        largest = np.zeros(len(self.nouns))
        np.maximum.at(largest, self.noun, link_values)
        return largest


def _number(names: list[str]) -> tuple[list[str], Ints]:
    """The distinct names in order, and each name's index among them. It looks a name up only once."""
    first_indexes: dict[str, int] = {}
    firsts = np.fromiter(map(first_indexes.setdefault, names, range(len(names))), np.intp, len(names))
    distinct = sorted(first_indexes)
    numbers = np.zeros(len(names), np.int64)
    numbers[list(map(first_indexes.__getitem__, distinct))] = np.arange(len(distinct))
    return distinct, numbers.take(firsts)


def _sum_by(nodes: Ints, values: Floats) -> Floats:
    return np.bincount(nodes, values).astype(np.float64, copy=False)
