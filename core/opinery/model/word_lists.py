"""A model's TOML file of named word lists, each with an example."""

import msgspec

from opinery.base.errors import OpineryError
from opinery.model.folder import Model


class WordList(msgspec.Struct, forbid_unknown_fields=True):
    words: str  # words or phrases, with commas between them
    example: str


class WordLists:
    def __init__(self, model: Model, file: str) -> None:
        self._file = file
        try:
            lists = msgspec.toml.decode(model.text(file), type=dict[str, WordList])
        except msgspec.DecodeError as error:
            raise OpineryError(f"the model's {file} is not valid: {error}") from None
        self._entries = {
            name: frozenset(" ".join(entry.split()) for entry in listed.words.lower().split(",")) - {""}
            for name, listed in lists.items()
        }

    def __getitem__(self, name: str) -> frozenset[str]:
        if name not in self._entries:
            raise OpineryError(f"the model's {self._file} has no list [{name}]")
        return self._entries[name]
