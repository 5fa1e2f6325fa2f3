"""Tags with the weights that `training/train_tagger.py` writes."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from opinery.text.builtin.lemmas import Lemmatizer
from opinery.text.builtin.lexicon import Lexicon
from opinery.text.builtin.network import Network
from opinery.text.tags import Tag
from opinery.text.tokens import Tokens

BUILTIN = "builtin"
SHIPPED_WEIGHTS = Path(__file__).with_name("weights")
LAYERS = "embeddings", "window", "output"
UNSURE = 255  # in place of a word's only tag


class BuiltinTagger:
    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        self._lexicon = Lexicon(_lines(weights / "entries.txt"))
        self._only_tag = np.load(weights / "only_tag.npy")
        self._network = Network(*(np.load(weights / f"{layer}.npy") for layer in LAYERS))
        exceptions = map(str.split, _lines(weights / "lemmas.tsv"))
        self._lemmatize = Lemmatizer(self._lexicon.row, {(word, Tag[tag]): lemma for word, tag, lemma in exceptions})

    def __call__(self, tokens: Tokens) -> Tokens:
        rows = self._lexicon.rows(tokens)
        tag = self._only_tag.take(rows)
        unsure = np.flatnonzero(tag == UNSURE)
        tag[unsure] = self._network.best_tags(rows, unsure)
        tagged = replace(tokens, tag=tag)
        return replace(tagged, lemma=self._lemmatize(tagged))


def _lines(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8").splitlines()
