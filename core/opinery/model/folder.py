"""A model: a versioned folder of plain files."""

import hashlib
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

import msgspec

from opinery.base.errors import OpineryError
from opinery.model.migration import format_1_paths, from_format_1

FORMAT = 2
RULES = 2  # rises with each release in which the same model gives other results
SETTINGS_FILE = "model.json"
Method: TypeAlias = Literal["default", "paper"]
Combine: TypeAlias = Literal["sum", "strongest"]
METHODS: tuple[Method, ...] = get_args(Method)
MAX_MEGABYTES = 100  # a deployment uploads its model to Kafka, and every worker holds it in memory
_SHIPPED = Path(__file__).parent / "shipped"
COMMON_FILES = _SHIPPED / "common"  # which every shipped model has


class _Versioned(msgspec.Struct):
    format: int


class ModelSettings(_Versioned, forbid_unknown_fields=True):
    method: Method  # the shipped model that it descends from
    tagger: str
    combine: Combine = "sum"  # a comment's sentences
    parts: dict[str, str] | msgspec.UnsetType = msgspec.UNSET  # a name for each role; format 1 has none


@dataclass(frozen=True)
class Model:
    """One of format 1 is migrated as it is read. So it keeps the digest by which deployments know it."""

    files: Mapping[str, bytes]  # as they are stored

    @classmethod
    def load(cls, folder: Path) -> "Model":
        if not (folder / SETTINGS_FILE).is_file():
            raise OpineryError(f"{folder} is not a model folder: it has no {SETTINGS_FILE}")
        if cls({SETTINGS_FILE: (folder / SETTINGS_FILE).read_bytes()}).settings.format < FORMAT:
            return cls({path.name: path.read_bytes() for path in format_1_paths(folder)})
        return cls(_read_folder(folder))

    @classmethod
    def shipped(cls, method: Method = "default") -> "Model":
        return cls({**_read_folder(COMMON_FILES), **_read_folder(_SHIPPED / method)})

    def save(self, folder: Path) -> None:
        try:
            for name, content in self.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
        except OSError as error:
            raise OpineryError(f"can't write the model to {folder}: {error.strerror}") from None

    def with_files(self, files: Mapping[str, bytes]) -> "Model":
        """In today's format."""
        return Model({**self._migrated, **files})

    def with_settings(self, **changes: Any) -> "Model":
        settings = msgspec.json.encode(msgspec.structs.replace(self.settings, **changes))
        return Model({**self.files, SETTINGS_FILE: msgspec.json.format(settings) + b"\n"})

    @cached_property
    def digest(self) -> str:
        """Names the model by its content."""
        return hashlib.sha256(msgspec.msgpack.encode(sorted(self.files.items()))).hexdigest()[:12]

    @cached_property
    def settings(self) -> ModelSettings:
        text = _text(self.files, SETTINGS_FILE)
        try:
            if (found := msgspec.json.decode(text, type=_Versioned).format) > FORMAT:
                raise OpineryError(f"the model has format {found}, and this Opinery reads {FORMAT}: upgrade it")
            return msgspec.json.decode(text, type=ModelSettings)
        except msgspec.DecodeError as error:
            raise OpineryError(f"the model's {SETTINGS_FILE} is not valid: {error}") from None

    @cached_property
    def _migrated(self) -> Mapping[str, bytes]:
        if SETTINGS_FILE not in self.files or self.settings.format == FORMAT:
            return self.files
        shipped = Model.shipped(self.settings.method)
        own = self.with_settings(format=FORMAT, parts=shipped.parts | (self.settings.parts or {}))
        return from_format_1(own.files, shipped.files)

    @cached_property
    def parts(self) -> dict[str, str]:
        """The name of the part that fills each role."""
        return Model(self._migrated).settings.parts or {}

    def content(self, name: str) -> bytes:
        return _content(self._migrated, name)

    def text(self, name: str) -> str:
        return _text(self._migrated, name)

    def lines(self, name: str) -> Iterator[tuple[int, str]]:
        """The numbered lines of a text file, lower-cased and evenly spaced, without blanks and # comments."""
        for number, line in enumerate(self.text(name).splitlines(), 1):
            if words := line.partition("#")[0].lower().split():
                yield number, " ".join(words)

    def terms(self, name: str) -> frozenset[str]:
        """A file with one word or phrase a line."""
        return frozenset(line for _, line in self.lines(name))

    def numbers(self, name: str) -> dict[str, float]:
        """A file whose lines hold a word or phrase, then a number."""
        numbers = {}
        for number, line in self.lines(name):
            term, _, figure = line.rpartition(" ")
            try:
                numbers[term] = float(figure)
            except ValueError:
                numbers[term] = math.nan
            if not term or not math.isfinite(numbers[term]):
                raise OpineryError(f"line {number} of the model's {name} must be a word, then a number like 0.5")
        return numbers


def _read_folder(folder: Path) -> dict[str, bytes]:
    """Every file that is not hidden, in subfolders too."""
    files, room = {}, MAX_MEGABYTES * 1_000_000
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.is_file() and not any(part.startswith(".") for part in name.parts):
            if (room := room - path.stat().st_size) < 0:
                raise OpineryError(f"{folder} holds over {MAX_MEGABYTES} MB: move out what is no part of the model")
            files[name.as_posix()] = path.read_bytes()
    return files


def _content(files: Mapping[str, bytes], name: str) -> bytes:
    if name not in files:
        raise OpineryError(f"the model has no {name}")
    return files[name]


def _text(files: Mapping[str, bytes], name: str) -> str:
    try:
        return _content(files, name).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise OpineryError(f"the model's {name} is not UTF-8: save it with that encoding") from None


def numbers_file(heading: str, rows: Iterable[tuple[str, float]]) -> bytes:
    """What `Model.numbers` reads. Terms that would read as comments are left out."""
    lines = [f"# {heading}", *(f"{term}\t{value:.6g}" for term, value in rows if "#" not in term)]
    return "\n".join([*lines, ""]).encode()


def terms_file(heading: str, terms: Iterable[str]) -> bytes:
    """What `Model.terms` reads."""
    return "\n".join([f"# {heading}", *(term for term in terms if "#" not in term), ""]).encode()
