"""A file's or a pipe's bytes, in chunks as they arrive."""

import io
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any, TypeAlias

from opinery.base.errors import OpineryError

Chunks: TypeAlias = Iterator[bytes]

STANDARD_INPUT = Path("-")
_CHUNK_BYTES = 1 << 16


@contextmanager
def open_chunks(path: Path, on_bytes: Callable[[int], object]) -> Iterator[Chunks]:
    """An error inside the block gets the file's name."""
    try:
        with io.FileIO(sys.stdin.fileno(), closefd=False) if path == STANDARD_INPUT else io.FileIO(path) as file:
            yield _read(file, on_bytes)
    except OSError as error:
        raise OpineryError(f"can't read {path}: {error.strerror or error}") from None
    except OpineryError as error:
        raise OpineryError(f"{path}: {error}") from None


def peek(chunks: Chunks, enough: Callable[[bytes], object]) -> tuple[bytes, Chunks]:
    """The start, and all the chunks again. It waits for no more than it needs."""
    head = b""
    for chunk in chunks:
        head += chunk
        if len(head) >= _CHUNK_BYTES or enough(head):
            break
    return head, chain([head], chunks)


def chunks_of(file: Any) -> Chunks:
    return iter(lambda: file.read1(_CHUNK_BYTES), b"")


def as_file(chunks: Chunks) -> io.BufferedReader:
    return io.BufferedReader(_ChunkFile(chunks), _CHUNK_BYTES)


@contextmanager
def seekable(chunks: Chunks) -> Iterator[IO[bytes]]:
    """zip and Parquet keep their index at the end, which a pipe or gzip can't go to."""
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(as_file(chunks), copy)
        copy.seek(0)
        yield copy


def _read(file: io.FileIO, on_bytes: Callable[[int], object]) -> Chunks:
    done = 0
    while chunk := file.read(_CHUNK_BYTES):
        on_bytes(done := done + len(chunk))
        yield chunk


class _ChunkFile(io.RawIOBase):
    def __init__(self, chunks: Chunks) -> None:
        self._chunks = filter(None, chunks)
        self._rest = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._rest or next(self._chunks, b"")
        size = min(len(buffer), len(chunk))
        buffer[:size], self._rest = chunk[:size], chunk[size:]
        return size
