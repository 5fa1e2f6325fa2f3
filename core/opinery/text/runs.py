"""Finds and numbers a text's runs of non-space characters, as `str.split` and a dict would, but sooner."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from opinery.base.arrays import Ints
from opinery.text.vocabulary import Vocabulary

Keys: TypeAlias = NDArray[np.uint64]  # a row of two halves for each run

_IS_VISIBLE = np.array([not chr(code).isspace() for code in range(0x3002)])  # U+3000 is the last space
_KEY_BYTES = 16
_KEY_MASKS = (np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1, np.uint8) * np.uint8(255)).view(np.uint64)  # by a run's length
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)
_SLOT_BITS = 17


class Runs(NamedTuple):
    ids: Ints
    starts: Ints
    line_breaks: Ints


class RunFinder:
    """A short ASCII run is its own key in a cache, so no string is made for it. The others go to `names`.

    >>> find = RunFinder()
    >>> runs = find("to be\\nor  to")
    >>> find.names.spell(runs.ids), runs.starts.tolist(), runs.line_breaks.tolist()
    (['to', 'be', 'or', 'to'], [0, 3, 6, 10], [5])
    """

    def __init__(self) -> None:
        self.names = Vocabulary()
        self._cache = _Cache()

    def __call__(self, text: str) -> Runs:
        codes = np.frombuffer((text + " " * _KEY_BYTES).encode("utf-32-le", "surrogatepass"), np.uint32)
        # No character is 0, which pads a key. All wide ones are 255, which is in no key of the cache.
        narrow = codes.clip(0, 254).astype(np.uint8) + np.uint8(1)
        visible = narrow > ord(" ") + 1
        unusual = np.flatnonzero((narrow <= ord(" ")) | (narrow > 128))
        visible[unusual] = _IS_VISIBLE.take(codes[unusual], mode="clip")
        edges = np.flatnonzero(np.diff(visible, prepend=False))
        starts, ends = edges.reshape(-1, 2).T.copy()

        keys = _keys(narrow, starts, ends - starts)
        ids, missed = self._cache.look_up(keys)
        runs = [text[start:end] for start, end in zip(starts[missed].tolist(), ends[missed].tolist(), strict=True)]
        ids[missed] = self.names.ids(runs)
        fits_its_key = np.fromiter(map(str.isascii, runs), np.bool_) & (ends[missed] - starts[missed] < _KEY_BYTES)
        self._cache.store(keys[missed[fits_its_key]], ids[missed[fits_its_key]])
        return Runs(ids, starts, unusual[codes[unusual] == ord("\n")])


def _keys(narrow: NDArray[np.uint8], starts: Ints, lengths: Ints) -> Keys:
    """Each run's first 16 bytes, padded with zeros. `narrow` must go on for 16 bytes after its last run.

    >>> narrow = np.frombuffer(b"to bed" + b" " * 16, np.uint8)
    >>> _keys(narrow, np.array([0, 3]), np.array([2, 3])).view("S16").tolist()
    [[b'to'], [b'bed']]
    """
    # Overlapping views, one from each byte on, so that a single gather fetches every key.
    from_each_byte = np.ndarray(len(narrow) - _KEY_BYTES, f"V{_KEY_BYTES}", narrow, strides=(1,))
    keys: Keys = from_each_byte[starts].view(np.uint64).reshape(-1, 2)
    keys &= _KEY_MASKS.take(lengths, axis=0, mode="clip")
    return keys


class _Cache:
    """A hash table with one key in each slot. A new key evicts the old one.

    >>> cache, keys = _Cache(), np.array([[1, 0], [2, 0]], np.uint64)
    >>> cache.store(keys[:1], np.array([7]))
    >>> ids, missed = cache.look_up(keys)
    >>> ids.tolist(), missed.tolist()
    ([7, 0], [1])
    """

    def __init__(self) -> None:
        self._rows = np.zeros((1 << _SLOT_BITS, 4), np.uint64)  # a key's halves, its id, and padding

    def look_up(self, keys: Keys) -> tuple[Ints, Ints]:
        """An id for each key, and the indexes of the keys that it lacks, whose ids mean nothing."""
        rows = self._rows.take(self._slots(keys), axis=0)
        missed = np.flatnonzero((rows[:, 0] != keys[:, 0]) | (rows[:, 1] != keys[:, 1]))
        return rows[:, 2].astype(np.intp), missed

    def store(self, keys: Keys, ids: Ints) -> None:
        slots, first = np.unique(self._slots(keys), return_index=True)  # of the keys that want a slot, one gets it
        self._rows[slots, :2], self._rows[slots, 2] = keys[first], ids[first]

    @staticmethod
    def _slots(keys: Keys) -> Ints:
        mixed = (keys[:, 0] * _MIXERS[0] + keys[:, 1]) * _MIXERS[1]
        slots: Ints = (mixed >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        return slots
