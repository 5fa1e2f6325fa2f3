"""The word orientation list (section 4.4.2): VADER's lexicon or the user's, under the model's own entries."""

from collections.abc import Mapping
from importlib.resources import files

from opinery.model.folder import Model, numbers_file

ORIENTATIONS_FILE = "orientations.tsv"
LEXICON_FILE = "lexicon.tsv"  # if a model has one, it stands in for VADER's


def orientations(model: Model) -> dict[str, int]:
    """+1 or -1 for each word that has an orientation, and 0 for each that the model makes neutral."""
    general = model.numbers(LEXICON_FILE) if LEXICON_FILE in model.files else _vader_valences()
    return {word: sign(valence) for word, valence in (general | model.numbers(ORIENTATIONS_FILE)).items()}


def with_lexicon(model: Model, valences: Mapping[str, float]) -> Model:
    heading = f"Used in place of VADER's lexicon. Only the signs count, and {ORIENTATIONS_FILE} overrules them."
    return model.with_files({LEXICON_FILE: numbers_file(heading, sorted(valences.items()))})


def sign(valence: float) -> int:
    return (valence > 0) - (valence < 0)


def _vader_valences() -> dict[str, float]:
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    # Emoticons are left out: the paper scores words.
    return {word: float(valence) for word, valence, *_ in rows if word.isalpha() and word.islower()}
