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
from opinery.model.migration import from_format_1

FORMAT = 2
RULES = 2  # rises with each release in which the same model gives other results
SETTINGS_FILE = "model.json"
Method: TypeAlias = Literal["default", "paper"]
Combine: TypeAlias = Literal["sum", "strongest"]
METHODS: tuple[Method, ...] = get_args(Method)
_SUFFIXES = {".json", ".txt", ".tsv", ".npy"}
_SHIPPED = Path(__file__).parent / "shipped"


class _Versioned(msgspec.Struct):
    format: int


class ModelSettings(_Versioned, forbid_unknown_fields=True):
    method: Method
    tagger: str
    combine: Combine = "sum"  # a comment's sentences


@dataclass(frozen=True)
class Model:
    """One of format 1 is migrated as it is read. So it keeps the digest by which deployments know it."""

    files: Mapping[str, bytes]  # as they are stored

    @classmethod
    def load(cls, folder: Path) -> "Model":
        if not (folder / SETTINGS_FILE).is_file():
            raise OpineryError(f"{folder} is not a model folder: it has no {SETTINGS_FILE}")
        paths = [path for path in folder.iterdir() if path.suffix in _SUFFIXES and path.name[0] != "."]
        return cls({path.name: path.read_bytes() for path in paths})

    @classmethod
    def shipped(cls, method: Method = "default") -> "Model":
        return cls.load(_SHIPPED / method)

    def save(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for name, content in self.files.items():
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
        return from_format_1(self.with_settings(format=FORMAT).files, Model.shipped(self.settings.method).files)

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
