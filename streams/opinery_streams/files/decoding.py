"""Text in any encoding, as UTF-8. Bytes that don't decode stay invalid, so that only their row is refused."""

import codecs
from collections.abc import Callable
from itertools import chain

from opinery.base.errors import OpineryError
from opinery_streams.files.source import Chunks, peek

# What spreadsheets and shells write. With every encoding to choose from, a few accents are often misjudged.
_USUAL = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 mac-roman gb18030 cp932 cp949 big5hkscs"
)


def as_utf8(chunks: Chunks, encoding: str | None, note: Callable[[str], None]) -> Chunks:
    """ASCII reads alike in all, so the encoding is settled by the first chunk that has anything else."""
    if encoding is None:
        for chunk in chunks:
            if not chunk.isascii() or b"\0" in chunk[:2]:
                import chardet

                sample, chunks = peek(chain([chunk], chunks), lambda head: head[-1:].isascii())
                encoding = chardet.detect(sample, include_encodings=_USUAL.split(), prefer_superset=True)["encoding"]
                if encoding and not encoding.lower().startswith("utf-8"):
                    note(f"read as {encoding}; if that is wrong, add --encoding NAME")
                break
            yield chunk
    if encoding is None or codecs.lookup(encoding).name.startswith("utf-8"):
        yield from chunks
        return
    try:
        for text in codecs.iterdecode(chunks, encoding, "surrogateescape"):
            yield text.encode("utf-8", "surrogateescape")
    except UnicodeError:
        raise OpineryError(f"it is not {encoding}, or is cut short: name its encoding with --encoding") from None
