"""The weight of each clue, and the file that holds them."""

from io import BytesIO
from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Ints
from opinery.base.errors import OpineryError
from opinery.base.rows import MILLION
from opinery.model.folder import Model

QUALITY_FILE = "quality.npy"
_MAX_WEIGHT = 100 * MILLION  # far above any that is learned, and far below where sums would overflow


class ClueWeights(NamedTuple):
    keys: Ints  # ascending
    weights: Ints  # millionths

    @classmethod
    def load(cls, model: Model) -> "ClueWeights":
        try:
            keys, weights = np.lib.format.read_array(BytesIO(model.content(QUALITY_FILE)), allow_pickle=False)
            if keys.dtype != np.int64 or keys.ndim != 1 or (np.diff(keys) <= 0).any():
                raise ValueError
            if not -_MAX_WEIGHT <= weights.min() <= weights.max() <= _MAX_WEIGHT:
                raise ValueError
        except (ValueError, TypeError):
            raise OpineryError(f"the model's {QUALITY_FILE} is damaged: copy it from a new `opinery fit`") from None
        return cls(keys, weights)

    def as_file(self) -> bytes:
        file = BytesIO()
        np.save(file, np.array(self, "<i8"))
        return file.getvalue()

    def of(self, keys: Ints) -> Ints:
        """Zero for an unknown key."""
        places = np.searchsorted(self.keys[:-1], keys)
        return np.where(self.keys[places] == keys, self.weights[places], 0)
