"""Terms that a model counts as one resource."""

from collections.abc import Mapping

import msgspec

from opinery.base.errors import OpineryError
from opinery.model.folder import Model
from opinery.model.word_lists import entries, read_toml

SYNONYMS_FILE = "synonyms.txt"
NAMES_FILE = "resource-names.toml"


class ProductKind(msgspec.Struct, forbid_unknown_fields=True):
    signs: str
    domains: str = ""
    supply: str | None = None
    names: dict[str, str] = {}
    implied: dict[str, str] = {}


class Unnamed(msgspec.Struct, forbid_unknown_fields=True, rename="kebab"):
    supply: str = ""
    after_a_resource: str = ""


class NamesFile(msgspec.Struct, forbid_unknown_fields=True, rename="kebab"):
    """The shipped file explains each table."""

    idioms: str = ""
    parts: str = ""
    always: dict[str, str] = {}
    in_remarks: dict[str, str] = {}
    implied: dict[str, str] = {}
    unnamed: Unnamed = msgspec.field(default_factory=Unnamed)
    kinds: dict[str, ProductKind] = {}


def read_names(model: Model) -> NamesFile:
    return read_toml(model, NAMES_FILE, NamesFile) if model.settings.method == "default" else NamesFile()


def read_synonyms(model: Model) -> dict[str, str]:
    """Each other name, to the term that it counts as where the kind of product doesn't say otherwise."""
    names, own = read_names(model), own_synonyms(model)
    return by_word(names.always, own) | by_word(names.in_remarks, own) | own


def own_synonyms(model: Model) -> dict[str, str]:
    """A line reads `money: cash, buck`."""
    synonyms: dict[str, str] = {}
    for number, line in model.lines(SYNONYMS_FILE) if SYNONYMS_FILE in model.files else ():
        term, colon, others = line.partition(":")
        if not colon or not term.strip():
            raise OpineryError(f"line {number} of the model's {SYNONYMS_FILE} must read like `money: cash, buck`")
        synonyms |= {other.strip(): term.strip() for other in others.split(",") if other.strip()}
    return synonyms


def by_word(table: Mapping[str, str], own: Mapping[str, str]) -> dict[str, str]:
    """Each word of a table, to its resource. What the user's `own` synonyms mention is theirs to name."""
    theirs = {*own, *own.values()}
    return {word: own.get(name, name) for name, words in table.items() for word in sorted(entries(words) - theirs)}
