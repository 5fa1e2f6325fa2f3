"""Strings as integer ids, and facts about words as arrays over those ids."""

from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opinery.base.arrays import Bools, GrowingArray, Ints


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


class WordTable:
    """A number for each of some words, and zero for all others. Build it once: lookups are cached by it."""

    def __init__(self, values: Mapping[str, float], dtype: type[np.generic]) -> None:
        self.values = values
        self.dtype = dtype


class Vocabulary(dict[str, int]):
    """Gives each string an id on first sight. Id 0 is the empty string.

    Ids depend on what was read before, so no result may depend on their order.

    >>> vocabulary = Vocabulary()
    >>> ids = vocabulary.ids(["ink", "inks", "ink"])
    >>> ids.tolist(), vocabulary.among(frozenset({"inks"}), ids).tolist(), vocabulary.derive(len, np.int8, ids).tolist()
    ([1, 2, 1], [False, True, False], [3, 4, 3])
    """

    def __init__(self) -> None:
        super().__init__({"": 0})
        self.strings = [""]
        self._tables: dict[Hashable, NDArray[Any]] = {}
        self._derived: dict[Hashable, tuple[GrowingArray, GrowingArray]] = {}

    def __missing__(self, string: str) -> int:
        id_ = self[string] = len(self.strings)
        self.strings.append(string)
        return id_

    def ids(self, strings: Collection[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, strings), np.intp, len(strings))

    def spell(self, ids: Ints) -> list[str]:
        return list(map(self.strings.__getitem__, ids.tolist()))

    def among(self, words: frozenset[str], ids: Ints) -> Bools:
        if words not in self._tables:
            self._tables[words] = self._tabulate(dict.fromkeys(words, True), np.bool_)
        return self._tables[words].take(ids, mode="clip")

    def look_up(self, table: WordTable, ids: Ints) -> NDArray[Any]:
        if table not in self._tables:
            self._tables[table] = self._tabulate(table.values, table.dtype)
        return self._tables[table].take(ids, mode="clip")

    def derive(self, fact: Callable[[str], float], dtype: type[np.generic], ids: Ints) -> NDArray[Any]:
        """`fact` of each id's string. It is worked out once a string, and only for those asked about."""
        return self._remembered(fact, fact, dtype, ids)

    def rewrite(self, change: Callable[[str], str], ids: Ints) -> Ints:
        """The id of `change` of each id's string, remembered as `derive`'s facts are."""
        return self._remembered(change, lambda string: self[change(string)], np.int32, ids)

    def _remembered(
        self, key: Hashable, fact: Callable[[str], float], dtype: type[np.generic], ids: Ints
    ) -> NDArray[Any]:
        if key not in self._derived:
            self._derived[key] = GrowingArray(dtype), GrowingArray(np.bool_)
        facts, known = self._derived[key]
        if added := len(self.strings) - len(known):
            for array in facts, known:
                array.extend(np.zeros(added, np.bool_))
        if not (is_known := known.values.take(ids)).all():
            new = list(set(ids[~is_known].tolist()))
            facts.values[new] = list(map(fact, map(self.strings.__getitem__, new)))
            known.values[new] = True
        return facts.values.take(ids)

    def _tabulate(self, values: Mapping[str, float], dtype: type[np.generic]) -> NDArray[Any]:
        ids = self.ids(values)
        table = np.zeros(ids.max(initial=0) + 2, dtype)  # later ids are clipped to the last, empty, entry
        table[ids] = list(values.values())
        return table
