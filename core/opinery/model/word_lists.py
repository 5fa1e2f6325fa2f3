"""A model's TOML file of named word lists, each with an example."""

from typing import TypeVar

import msgspec

from opinery.base.errors import OpineryError
from opinery.model.folder import Model

Shape = TypeVar("Shape")


class WordList(msgspec.Struct, forbid_unknown_fields=True):
    words: str  # words or phrases, with commas between them
    example: str


class WordLists:
    def __init__(self, model: Model, file: str) -> None:
        self._file = file
        lists = read_toml(model, file, dict[str, WordList])
        self._entries = {name: entries(listed.words) for name, listed in lists.items()}

    def __getitem__(self, name: str) -> frozenset[str]:
        if name not in self._entries:
            raise OpineryError(f"the model's {self._file} has no list [{name}]")
        return self._entries[name]


def read_toml(model: Model, file: str, shape: type[Shape]) -> Shape:
    try:
        return msgspec.toml.decode(model.text(file), type=shape)
    except msgspec.DecodeError as error:
        raise OpineryError(f"the model's {file} is not valid: {error}") from None


def entries(listed: str) -> frozenset[str]:
    """The words or phrases between commas."""
    return frozenset(" ".join(entry.split()) for entry in listed.lower().split(",")) - {""}
