"""The word orientation list (section 4.4.2): VADER's lexicon, under the model's own entries."""

from importlib.resources import files

from opinery.model.folder import Model

ORIENTATIONS_FILE = "orientations.tsv"


def orientations(model: Model) -> dict[str, int]:
    """+1 or -1 for each word that has an orientation, and 0 for each that the model makes neutral."""
    valences = _vader_valences() | model.numbers(ORIENTATIONS_FILE)
    return {word: (valence > 0) - (valence < 0) for word, valence in valences.items()}


def _vader_valences() -> dict[str, float]:
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    # Emoticons are left out: the paper scores words.
    return {word: float(valence) for word, valence, *_ in rows if word.isalpha() and word.islower()}
