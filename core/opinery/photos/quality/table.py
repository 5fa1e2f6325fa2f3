"""The weight of each clue, and the file that holds them."""

from io import BytesIO
from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Ints
from opinery.base.rows import MILLION
from opinery.model.arrays import damaged, read_array
from opinery.model.folder import Model

QUALITY_FILE = "quality.npy"
_MAX_WEIGHT = 100 * MILLION  # far above any that is learned, and far below where sums would overflow


class ClueWeights(NamedTuple):
    keys: Ints  # ascending
    weights: Ints  # millionths

    @classmethod
    def load(cls, model: Model) -> "ClueWeights":
        try:
            keys, weights = read_array(model, QUALITY_FILE)
            if keys.dtype != np.int64 or keys.ndim != 1 or (np.diff(keys) <= 0).any():
                raise ValueError
            if not -_MAX_WEIGHT <= weights.min() <= weights.max() <= _MAX_WEIGHT:
                raise ValueError
        except (ValueError, TypeError):
            raise damaged(QUALITY_FILE) from None
        return cls(keys, weights)

    def as_file(self) -> bytes:
        file = BytesIO()
        np.save(file, np.array(self, "<i8"))
        return file.getvalue()

    def of(self, keys: Ints) -> Ints:
        """Zero for an unknown key.

        >>> ClueWeights(np.array([3, 8]), np.array([30, 80])).of(np.array([8, 5, 9, 3])).tolist()
        [80, 0, 0, 30]
        """
        indexes = np.searchsorted(self.keys[:-1], keys)
        return np.where(self.keys[indexes] == keys, self.weights[indexes], 0)
