"""Which row of the network's embeddings stands for each token."""

from collections.abc import Iterator, Sequence

import numpy as np

from opinery.base.arrays import Ints
from opinery.text.tokens import Tokens

# Rows for unknown words. They have a capital, so that no word can be taken for one.
NAME, NUMBER, CODE, SYMBOL, ENDING = "NAME", "NUMBER", "CODE", "SYMBOL", "ENDING-"
_LONGEST_ENDING = 4
_SHORTEST_STEM = 2


class EmbeddingRows:
    """`entries` are the boundary, the known words, and the kinds of unknown word, in the order of their rows."""

    def __init__(self, entries: Sequence[str]) -> None:
        self.entries = entries
        self.row = {entry: row for row, entry in enumerate(entries)}

    def rows(self, tokens: Tokens) -> Ints:
        """Case counts only in an unknown word: a capital inside a mostly lower-case sentence makes it a name."""
        vocabulary = tokens.vocabulary
        rows = vocabulary.derive(self._row_of, np.int32, tokens.word)
        capital = vocabulary.derive(_has_capital, np.bool_, tokens.form)
        indexes = np.flatnonzero(capital & (rows > self.row[NAME]))
        sentence, boundaries = tokens.sentence[indexes], np.flatnonzero(tokens.boundary)
        length = boundaries[sentence + 1] - boundaries[sentence] - 1
        capitals = np.add.reduceat(capital, boundaries, dtype=np.int32)[sentence]
        rows[indexes[(2 * capitals <= length) & ~tokens.boundary[indexes - 1]]] = self.row[NAME]
        return rows

    def row_if_unknown(self, word: str) -> int:
        return next(self.row[kind] for kind in kinds(word) if kind in self.row)

    def _row_of(self, word: str) -> int:
        return self.row[word] if word in self.row else self.row_if_unknown(word)


def kinds(word: str) -> Iterator[str]:
    """What can be said of a word from its spelling, the most telling first."""
    if word.isalpha():
        for start in range(max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM), len(word)):
            yield ENDING + word[start:]
        yield ENDING
    elif any(map(str.isalpha, word)):
        yield CODE
    else:
        yield NUMBER if any(map(str.isdigit, word)) else SYMBOL


def _has_capital(form: str) -> bool:
    return form != form.lower()
