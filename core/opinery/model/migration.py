"""The one migration of a model's files: from format 1 to today's."""

from collections.abc import Iterable, Mapping
from pathlib import Path

_OPTIONAL = {"synonyms.txt"}  # format 1 worked without these, so deleting one was an edit
_SUFFIXES = {".json", ".txt", ".tsv", ".npy"}


def format_1_paths(folder: Path) -> Iterable[Path]:
    """Other files were no part of such a model, and would change the digest by which deployments know it."""
    return (path for path in folder.iterdir() if path.suffix in _SUFFIXES and path.name[0] != ".")


def from_format_1(files: Mapping[str, bytes], shipped: Mapping[str, bytes]) -> dict[str, bytes]:
    """Its user may have edited any file, so all are kept. It gains the `shipped` files that it lacks."""
    return {**shipped, **dict.fromkeys(_OPTIONAL & shipped.keys(), b""), **files}
