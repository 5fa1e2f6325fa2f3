"""Text in any encoding, as UTF-8. Bytes that don't decode stay invalid, so that only their row is refused."""

import codecs
from collections.abc import Callable
from itertools import chain

from opinery.errors import OpineryError
from opinery_streams.files.source import Chunks, peek

# What spreadsheets and shells write. With every encoding to choose from, a few accents are often misjudged.
_USUAL = "utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 mac-roman gb18030 cp932 cp949 big5hkscs".split()


def as_utf8(chunks: Chunks, encoding: str | None, note: Callable[[str], None]) -> Chunks:
    """ASCII reads alike in all, so the encoding is settled by the first chunk that has anything else."""
    if encoding is None:
        for chunk in chunks:
            if not chunk.isascii() or b"\0" in chunk:
                sample, chunks = peek(chain([chunk], chunks), lambda head: head[-1:].isascii())
                encoding = _encoding_of(sample, note)
                break
            yield chunk
    if encoding is None or codecs.lookup(encoding).name == "utf-8":
        yield from chunks
        return
    try:
        for text in codecs.iterdecode(chunks, encoding, "surrogateescape"):
            yield text.encode("utf-8", "surrogateescape")
    except UnicodeError:
        raise OpineryError(f"it is not {encoding}, or is cut short: name its encoding with --encoding") from None


def _encoding_of(sample: bytes, note: Callable[[str], None]) -> str:
    text = codecs.utf_8_decode(sample, "replace", False)[0]
    broken = text.count("\ufffd") - sample.count("\ufffd".encode())
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if broken * 2 <= beyond_ascii and sample.count(0) * 8 < len(sample):  # a stray byte makes no other encoding
        return "utf-8"
    import chardet

    encoding = chardet.detect(sample, include_encodings=_USUAL, prefer_superset=True)["encoding"]
    if encoding is None:
        raise OpineryError("it is not CSV, JSON, xlsx or Parquet: save it as one of those")
    note(f"read as {encoding}; if that is wrong, add --encoding NAME")
    return encoding
