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
    """For each place, the value `distance` places earlier; zero where there is none."""
    shifted = np.zeros_like(values)
    shifted[distance:] = values[:-distance]
    return shifted


def after(values: NDArray[Scalar], distance: int = 1) -> NDArray[Scalar]:
    """For each place, the value `distance` places later; zero where there is none."""
    shifted = np.zeros_like(values)
    shifted[:-distance] = values[distance:]
    return shifted


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, end to end."""
    ends = np.cumsum(lengths)
    places: Ints = np.repeat(starts - (ends - lengths), lengths)
    return places + np.arange(len(places))


def split_by(owners: Ints, items: list[Item], count: int) -> list[list[Item]]:
    """One list of items for each of `count` owners. `owners` is sorted."""
    ends = np.searchsorted(owners, np.arange(count), side="right").tolist()
    return [items[start:end] for start, end in zip([0, *ends], ends, strict=False)]


class GrowingArray:
    """An array that can be appended to in amortised constant time."""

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
