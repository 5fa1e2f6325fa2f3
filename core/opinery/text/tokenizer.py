"""Turns a batch of texts into untagged `Tokens`, splitting each distinct run of characters only once."""

import re
from collections.abc import Sequence

import numpy as np

from opinery.base.arrays import Bools, GrowingArray, Ints, after, before, ranges
from opinery.text.runs import RunFinder
from opinery.text.splitter import Splitter
from opinery.text.tags import Tag
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import Vocabulary

MAX_REMEMBERED = 1_000_000  # tokens and strings; past it the memory starts afresh
_FULL_STOP = re.compile(r"[.!?…。]+")
_CLOSER = re.compile(r"[)\]\"'”»]+")
_INSIDE, _STOP, _TRAILING = range(3)


class Tokenizer:
    def __init__(self) -> None:
        self._forget()

    def __call__(self, texts: Sequence[str]) -> Tokens:
        if len(self._pieces) + len(self._vocabulary) > MAX_REMEMBERED:
            self._forget()
        runs = self._find_runs("\n".join(texts))
        self._split_new_runs()
        first_piece, piece_count = self._runs.values.take(runs.ids, axis=0).T.astype(np.intp, order="C")
        form, word, start, end = self._pieces.values.take(ranges(first_piece, piece_count), axis=0).T
        run_start = np.repeat(runs.starts, piece_count)
        start, end = start + run_start, end + run_start
        text_start = np.cumsum([0, *(len(text) + 1 for text in texts)])
        text = np.repeat(np.arange(len(texts)), np.diff(np.searchsorted(start, text_start)))

        opens = self._opens_sentence(word, start, end, runs.line_breaks)
        # Each opening token is doubled, and its first copy becomes the boundary. The last one closes the batch.
        source = np.append(np.repeat(np.arange(len(word)), 1 + opens), len(word))
        is_word = source != after(source)
        is_word[-1] = False

        def spread(values: Ints) -> Ints:
            return values.take(source, mode="clip").astype(np.intp, copy=False) if len(values) else source

        words, shift = spread(word) * is_word, text_start.take(text)
        return Tokens(
            self._vocabulary,
            len(texts),
            form=spread(form) * is_word,
            word=words,
            lemma=words,
            tag=is_word * np.uint8(Tag.OTHER),
            text=spread(text),
            start=spread(start - shift),
            end=spread(end - shift),
        )

    def _forget(self) -> None:
        self._splitter = Splitter()
        self._vocabulary = Vocabulary()
        self._find_runs = RunFinder()
        self._runs = GrowingArray(np.int32, (2,))  # first piece, number of pieces
        self._pieces = GrowingArray(np.int32, (4,))  # form, word, start, end

    def _split_new_runs(self) -> None:
        vocabulary = self._vocabulary
        new_runs: list[tuple[int, int]] = []
        new_pieces: list[tuple[int, int, int, int]] = []
        for run in self._find_runs.names.strings[len(self._runs) :]:
            tokens = self._splitter.split(run)
            new_runs.append((len(self._pieces) + len(new_pieces), len(tokens)))
            new_pieces += [(vocabulary[form], vocabulary[word], start, end) for form, word, start, end in tokens]
        self._runs.extend(new_runs)
        self._pieces.extend(new_pieces)

    def _opens_sentence(self, word: Ints, start: Ints, end: Ints, line_breaks: Ints) -> Bools:
        role = self._vocabulary.derive(_role_in_sentence, np.uint8, word)
        trailing = (role == _TRAILING) & (start == before(end))  # the quote in: "Great!" she said
        closes = (role == _STOP) | (trailing & before(role == _STOP))
        opens: Bools = before(closes) & ~closes
        first_on_line = np.searchsorted(start, np.append(line_breaks, 0))
        opens[first_on_line[first_on_line < len(word)]] = True
        return opens


def _role_in_sentence(word: str) -> int:
    return _STOP if _FULL_STOP.fullmatch(word) else _TRAILING if _CLOSER.fullmatch(word) else _INSIDE
