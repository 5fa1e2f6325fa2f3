from functools import partial

import pytest

from tests.support import tables


@pytest.fixture
def read(tmp_path):
    """The file's name says nothing of its format."""
    return partial(tables.read, tmp_path / "export")
