"""Names and small helpers for the numpy arrays that rules work on."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Scalar = TypeVar("Scalar", bound=np.generic)
Item = TypeVar("Item")


def before(values: NDArray[Scalar], distance: int = 1) -> NDArray[Scalar]:
    """For each index, the value `distance` steps earlier; zero where there is none.

    >>> before(np.array([5, 6, 7])).tolist()
    [0, 5, 6]
    """
    shifted = np.zeros_like(values)
    shifted[distance:] = values[:-distance]
    return shifted


def after(values: NDArray[Scalar], distance: int = 1) -> NDArray[Scalar]:
    """For each index, the value `distance` steps later; zero where there is none.

    >>> after(np.array([5, 6, 7]), 2).tolist()
    [7, 0, 0]
    """
    shifted = np.zeros_like(values)
    shifted[:-distance] = values[distance:]
    return shifted


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, end to end.

    >>> ranges(np.array([10, 20, 30]), np.array([2, 0, 3])).tolist()
    [10, 11, 30, 31, 32]
    """
    ends = np.cumsum(lengths)
    indexes: Ints = np.repeat(starts - (ends - lengths), lengths)
    return indexes + np.arange(len(indexes))


def split_by(owners: Ints, items: list[Item], count: int) -> list[list[Item]]:
    """One list of items for each of `count` owners. `owners` is sorted.

    >>> split_by(np.array([0, 0, 2]), ["a", "b", "c"], 4)
    [['a', 'b'], [], ['c'], []]
    """
    ends = np.searchsorted(owners, np.arange(count), side="right").tolist()
    return [items[start:end] for start, end in zip([0, *ends], ends, strict=False)]


class GrowingArray:
    """An array that can be appended to in amortised constant time.

    >>> array = GrowingArray(np.int32)
    >>> array.extend([1, 2])
    >>> array.extend([3])
    >>> array.values.tolist()
    [1, 2, 3]
    """

    def __init__(self, dtype: type[np.generic], row_shape: tuple[int, ...] = ()) -> None:
        self._buffer = np.zeros((0, *row_shape), dtype)
        self.values: NDArray[Any] = self._buffer

    def __len__(self) -> int:
        return len(self.values)

    def extend(self, rows: Any) -> None:
        start, end = len(self), len(self) + len(rows)
        if end > len(self._buffer):
            self._buffer = np.zeros((2 * end, *self._buffer.shape[1:]), self._buffer.dtype)
            self._buffer[:start] = self.values
        if end > start:
            self._buffer[start:end] = rows
        self.values = self._buffer[:end]
