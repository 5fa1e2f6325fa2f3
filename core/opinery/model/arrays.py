"""A model's numpy files."""

from io import BytesIO
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from opinery.base.errors import OpineryError
from opinery.model.folder import Model


def read_array(model: Model, name: str) -> NDArray[Any]:
    try:
        return np.lib.format.read_array(BytesIO(model.content(name)), allow_pickle=False)
    except ValueError:
        raise damaged(name) from None


def read_arrays(model: Model, name: str) -> dict[str, NDArray[Any]]:
    """A file that `numpy.savez` wrote."""
    try:
        with np.lib.npyio.NpzFile(BytesIO(model.content(name)), allow_pickle=False) as saved:
            return dict(saved)
    except (ValueError, BadZipFile):
        raise damaged(name) from None


def damaged(name: str) -> OpineryError:
    return OpineryError(f"the model's {name} is damaged: copy it from a new `opinery fit`")
