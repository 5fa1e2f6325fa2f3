"""Totals as vectors of integers, which can be added and taken away in any order."""

from collections.abc import Hashable, Sequence
from itertools import zip_longest
from operator import add, neg
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)


class Sums(dict[Key, Sequence[int]]):
    def add(self, key: Key, vector: Sequence[int], sign: int = 1) -> None:
        if sign < 0:
            vector = tuple(map(neg, vector))
        total = self.get(key)
        if total is None:
            self[key] = vector
        elif len(total) == len(vector):
            self[key] = tuple(map(add, total, vector))
        else:
            self[key] = tuple(map(sum, zip_longest(total, vector, fillvalue=0)))
