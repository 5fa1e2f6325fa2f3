"""The model's file of measures: for each resource, its standard unit and the ways to state a figure in it."""

import re
from functools import cached_property
from typing import Annotated

import msgspec

from opinery.base.errors import OpineryError
from opinery.model.folder import Model
from opinery.model.word_lists import read_toml

FIGURES_FILE = "figures.toml"
Positive = Annotated[float, msgspec.Meta(gt=0, le=1_000_000)]


class Pattern:
    """A regular expression in which white space is layout, `_` is a space, and `{name}` is one of the fragments."""

    def __init__(self, written: str, fragments: dict[str, str]) -> None:
        for name, fragment in reversed(fragments.items()):  # so that one can use those above it
            written = written.replace(f"{{{name}}}", f"(?:{fragment})")
        self._expression = "".join(written.split()).replace("_", " ")
        self.anywhere = re.compile(rf"(?<![a-z])(?:{self._expression})(?![a-z])")

    @cached_property
    def at_start(self) -> re.Pattern[str]:
        return re.compile(rf"[ -]{{0,2}}(?:{self._expression})(?![a-z])")

    @cached_property
    def at_end(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![a-z])(?:{self._expression}) {{0,2}}\Z")


class Form(msgspec.Struct, forbid_unknown_fields=True):
    """One way to state a figure. All the patterns that it has must match."""

    example: str
    value: float  # of the example
    unit: Pattern | None = None  # straight after the amount
    before: Pattern | None = None  # straight before it
    near: Pattern | None = None
    times: Positive = 1  # standard units in one of this
    inverse: bool = False  # `times` is divided by the amount


class Condition(msgspec.Struct, forbid_unknown_fields=True):
    """A kind of use that people give a figure of its own, as they do for city driving."""

    share: Positive  # of all use
    ratio: Positive  # of its figure to the overall one
    after: Pattern
    before: Pattern
    near: Pattern  # further off


class Measure(msgspec.Struct, forbid_unknown_fields=True):
    resources: Annotated[list[str], msgspec.Meta(min_length=1)]  # the first, unless the sentence names another
    unit: str
    range: tuple[Positive, Positive]
    verb: str  # of its link
    words: str  # a sentence needs one of these
    forms: list[Form]
    unless_before: Pattern | None = None
    unless_after: Pattern | None = None
    unless_near: Pattern | None = None
    conditions: list[Condition] = []
    mixed: Pattern | None = None  # words for use under all of them


class Scope(msgspec.Struct, forbid_unknown_fields=True):
    """What sets a figure apart from the reviewer's own. Of `others` and `own`, the last before it decides."""

    others: Pattern
    own: Pattern
    unless_before: Pattern
    unless_after: Pattern


class _Fragments(msgspec.Struct):
    fragments: dict[str, str] = {}


class Measures(_Fragments, forbid_unknown_fields=True, kw_only=True):
    scope: Scope
    measures: Annotated[list[Measure], msgspec.Meta(max_length=60)]  # each takes a bit of an integer


def read_measures(model: Model) -> Measures:
    content = read_toml(model, FIGURES_FILE, dict[str, object])
    try:
        fragments = msgspec.convert(content, _Fragments).fragments
        return msgspec.convert(content, Measures, dec_hook=lambda _, written: _pattern(written, fragments))
    except msgspec.DecodeError as error:
        raise OpineryError(f"the model's {FIGURES_FILE} is not valid: {error}") from None


def _pattern(written: object, fragments: dict[str, str]) -> Pattern:
    try:
        return Pattern(msgspec.convert(written, str), fragments)
    except re.error as error:
        raise ValueError(f"a pattern has {error.msg}") from None
