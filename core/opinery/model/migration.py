"""The one migration of a model's files: from format 1 to today's."""

from collections.abc import Mapping

_OPTIONAL = {"synonyms.txt"}  # format 1 worked without these, so deleting one was an edit


def from_format_1(files: Mapping[str, bytes], shipped: Mapping[str, bytes]) -> dict[str, bytes]:
    """Its user may have edited any file, so all are kept. It gains the `shipped` files that it lacks."""
    return {**shipped, **dict.fromkeys(_OPTIONAL & shipped.keys(), b""), **files}
