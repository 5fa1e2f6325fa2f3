"""Finds and numbers a text's runs of non-space characters, as `str.split` and a dict would, but sooner."""

from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Ints
from opinery.text.vocabulary import Vocabulary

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
    """A short ASCII run is its own key in a cache, so no string is made for it. The others go to `names`."""

    def __init__(self) -> None:
        self.names = Vocabulary()
        self._cache = np.zeros((1 << _SLOT_BITS, 4), np.uint64)  # a key's halves, its id, and padding

    def __call__(self, text: str) -> Runs:
        codes = np.frombuffer((text + " " * _KEY_BYTES).encode("utf-32-le", "surrogatepass"), np.uint32)
        # No character is 0, which pads a key. All wide ones are 255, which is in no key of the cache.
        narrow = codes.clip(0, 254).astype(np.uint8) + np.uint8(1)
        visible = narrow > ord(" ") + 1
        unusual = np.flatnonzero((narrow <= ord(" ")) | (narrow > 128))
        visible[unusual] = _IS_VISIBLE.take(codes[unusual], mode="clip")
        starts, ends = np.flatnonzero(np.diff(visible, prepend=False)).reshape(-1, 2).T.copy()

        from_each_place = np.ndarray(len(text), f"V{_KEY_BYTES}", narrow, strides=(1,))
        keys = from_each_place[starts].view(np.uint64).reshape(-1, 2)
        keys &= _KEY_MASKS.take(ends - starts, axis=0, mode="clip")
        slots = ((keys[:, 0] * _MIXERS[0] + keys[:, 1]) * _MIXERS[1] >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        cached = self._cache.take(slots, axis=0)
        ids = cached[:, 2].astype(np.intp)

        missed = np.flatnonzero((cached[:, 0] != keys[:, 0]) | (cached[:, 1] != keys[:, 1]))
        runs = [text[start:end] for start, end in zip(starts[missed].tolist(), ends[missed].tolist(), strict=True)]
        ids[missed] = self.names.ids(runs)
        kept = missed[np.fromiter(map(str.isascii, runs), np.bool_) & (ends[missed] - starts[missed] < _KEY_BYTES)]
        kept = kept[np.unique(slots[kept], return_index=True)[1]]  # one for each slot
        self._cache[slots[kept], :2], self._cache[slots[kept], 2] = keys[kept], ids[kept]
        return Runs(ids, starts, unusual[codes[unusual] == ord("\n")])
