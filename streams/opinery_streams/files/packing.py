"""Takes a file out of gzip, bzip2, xz, Zstandard or zip."""

import bz2
import gzip
import lzma
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from opinery.base.errors import OpineryError
from opinery_streams.files.source import Chunks, as_file, chunks_of, peek, seekable

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_PACKINGS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]": bz2.open,
    rb"\xfd7zX": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
}
_ZIP = b"PK\x03\x04"
_DAMAGE = (EOFError, RuntimeError, zlib.error, lzma.LZMAError, zstd.ZstdError, BadZipFile)  # RuntimeError: a password
_MOST_LAYERS, _MOST_GROWTH, _ALWAYS_ALLOWED_BYTES = 2, 200, 16 << 20
_NO_DATA = re.compile(r"(^|/)(\.[^/]|__MACOSX/|(readme|licen[cs]e)[^/]*$|$)", re.IGNORECASE)


def unpacked(chunks: Chunks, stack: ExitStack) -> Chunks:
    packed = size = 0

    def counted(chunks: Chunks) -> Chunks:
        nonlocal packed
        for chunk in chunks:
            packed += len(chunk)
            yield chunk

    def limited(chunks: Chunks) -> Chunks:
        nonlocal size
        for chunk in chunks:
            _check_growth(packed, size := size + len(chunk))
            yield chunk

    chunks = counted(chunks)
    try:
        for _ in range(_MOST_LAYERS + 1):
            head, chunks = peek(chunks, lambda head: len(head) >= len(_ZIP))
            if head.startswith(_ZIP):
                file = stack.enter_context(seekable(chunks))
                archive = ZipFile(file)
                _check_growth(packed, sum(member.file_size for member in archive.infolist()))
                if "[Content_Types].xml" in archive.namelist():  # a workbook
                    file.seek(0)
                    yield from chunks_of(file)
                    return
                chunks = limited(chunks_of(archive.open(_only_file(archive.namelist()))))
            elif unpack := next((unpack for start, unpack in _PACKINGS.items() if re.match(start, head)), None):
                chunks = limited(chunks_of(unpack(as_file(chunks))))
            else:
                yield from chunks
                return
    except _DAMAGE as error:
        raise OpineryError(f"can't read it, as it is damaged, cut short or locked ({error})") from None
    raise OpineryError(f"it is packed more than {_MOST_LAYERS} times: unpack it first")


def _check_growth(packed: int, size: int) -> None:
    if size > max(_ALWAYS_ALLOWED_BYTES, _MOST_GROWTH * packed):
        raise OpineryError(f"it unpacks to over {_MOST_GROWTH} times its size: if you trust it, give it as plain text")


def _only_file(names: list[str]) -> str:
    if "content.xml" in names:
        raise OpineryError("it is an OpenDocument file: save it as xlsx or CSV")
    names = [name for name in names if not _NO_DATA.search(name)]
    if len(names) != 1:
        raise OpineryError(
            f"the zip holds {len(names)} files ({', '.join(names[:5])}): unzip it, and name those to read"
        )
    return names[0]
