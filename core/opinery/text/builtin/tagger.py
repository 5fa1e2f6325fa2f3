"""Tags with the weights that `training/train_tagger.py` writes."""

from dataclasses import replace

import numpy as np

from opinery.model.arrays import damaged, read_array
from opinery.model.folder import Model
from opinery.text.builtin.embedding_rows import EmbeddingRows
from opinery.text.builtin.lemmas import Lemmatizer
from opinery.text.builtin.network import Network
from opinery.text.tags import Tag
from opinery.text.tokens import Tokens

BUILTIN = "builtin"
LAYER_FILES = "tagger-embeddings.npy", "tagger-window.npy", "tagger-output.npy"
ENTRIES_FILE, ONLY_TAG_FILE, LEMMAS_FILE = "tagger-entries.txt", "tagger-only-tag.npy", "tagger-lemmas.tsv"
UNSURE = 255  # in place of a word's only tag


class BuiltinTagger:
    def __init__(self, model: Model) -> None:
        self._embedding = EmbeddingRows(model.text(ENTRIES_FILE).splitlines())
        self._only_tag = read_array(model, ONLY_TAG_FILE)
        embeddings, window, output = (read_array(model, name) for name in LAYER_FILES)
        if not len(self._embedding.entries) == len(self._only_tag) == len(embeddings):
            raise damaged(ENTRIES_FILE)
        self._network = Network(embeddings, window, output)
        try:
            lines = map(str.split, model.text(LEMMAS_FILE).splitlines())
            exceptions = {(word, Tag[tag]): lemma for word, tag, lemma in lines}
        except (ValueError, KeyError):
            raise damaged(LEMMAS_FILE) from None
        self._lemmatize = Lemmatizer(self._embedding.row, exceptions)

    def __call__(self, tokens: Tokens) -> Tokens:
        rows = self._embedding.rows(tokens)
        tag = self._only_tag.take(rows)
        unsure = np.flatnonzero(tag == UNSURE)
        tag[unsure] = self._network.best_tags(rows, unsure)
        tagged = replace(tokens, tag=tag)
        return replace(tagged, lemma=self._lemmatize(tagged))
