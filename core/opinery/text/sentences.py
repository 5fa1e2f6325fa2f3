"""Finds the sentence that a span stands in."""

from collections.abc import Sequence

import numpy as np

from opinery.text.reader import Reader

_MOST_CHARACTERS_AROUND = 200  # of a sentence, on each side of the span


class Sentences:
    """Those of a batch of texts."""

    def __init__(self, reader: Reader, texts: Sequence[str]) -> None:
        tokens = reader.tokenize(texts)
        words = ~tokens.boundary
        self._sentence, self._start, self._end = tokens.sentence[words], tokens.start[words], tokens.end[words]
        self._first_words = np.searchsorted(tokens.text[words], np.arange(len(texts) + 1))

    def around(self, text: int, start: int, end: int) -> tuple[int, int]:
        """The span of the sentence that holds a span of the text with this number."""
        low, high = self._first_words[text : text + 2]
        word = low + np.searchsorted(self._end[low:high], start, "right")
        if word == high:
            return start, end
        first, after = low + np.searchsorted(self._sentence[low:high], self._sentence[word] + np.arange(2))
        return (
            min(start, max(int(self._start[first]), start - _MOST_CHARACTERS_AROUND)),
            max(end, min(int(self._end[after - 1]), end + _MOST_CHARACTERS_AROUND)),
        )
