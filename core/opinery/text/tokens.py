"""A batch of texts as flat arrays, with one entry a token."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from opinery.base.arrays import Bools, Ints, after
from opinery.text.tags import Tag
from opinery.text.vocabulary import Vocabulary


@dataclass
class Tokens:
    """A boundary token (the empty word) opens each sentence, and one more closes the batch.

    So every word has a neighbour on both sides, and a pattern that checks each token that it passes
    can't leave its sentence. Until a tagger has run, words have `Tag.OTHER` and are their own lemmas.

    In the examples, `tokenize` makes a batch of its arguments.

    >>> tokens = tokenize("Red ink. Red and black ink")
    >>> tokens.vocabulary.spell(tokens.word)
    ['', 'red', 'ink', '.', '', 'red', 'and', 'black', 'ink', '']
    >>> tokens.sentence.tolist()
    [0, 0, 0, 0, 1, 1, 1, 1, 1, 2]
    """

    vocabulary: Vocabulary
    text_count: int
    form: Ints  # as written
    word: Ints  # lower-cased, with plain apostrophes and contractions spelt out ("n't" is "not")
    lemma: Ints
    tag: Ints
    text: Ints  # which of the batch's texts
    start: Ints  # the span, in characters of that text
    end: Ints

    def __len__(self) -> int:
        return len(self.word)

    @cached_property
    def boundary(self) -> Bools:
        is_boundary: Bools = self.word == 0
        return is_boundary

    @cached_property
    def sentence(self) -> Ints:
        """The number of each token's sentence in the batch."""
        return np.cumsum(self.boundary) - 1

    @cached_property
    def _tag_indexes(self) -> Ints:
        return self.tag.astype(np.intp)  # or `take` converts them at each call

    def word_in(self, words: frozenset[str]) -> Bools:
        return self.vocabulary.among(words, self.word)

    def lemma_in(self, lemmas: frozenset[str]) -> Bools:
        return self.vocabulary.among(lemmas, self.lemma)

    def tag_in(self, tags: frozenset[Tag]) -> Bools:
        return _tag_table(tags).take(self._tag_indexes)

    def previous(self, wanted: Bools, indexes: Ints) -> Ints:
        """For each index, the nearest earlier token that is wanted or a boundary.

        >>> tokens = tokenize("Red ink. Black ink")  # 0, red 1, ink 2, . 3, 4, black 5, ink 6, 7
        >>> tokens.previous(tokens.word_in(frozenset({"red"})), np.array([3, 6])).tolist()
        [1, 4]
        """
        stops = np.flatnonzero(wanted | self.boundary)
        return stops[np.maximum(np.searchsorted(stops, indexes) - 1, 0)]

    def following(self, wanted: Bools, indexes: Ints) -> Ints:
        """For each index, the nearest later token that is wanted or a boundary.

        >>> tokens = tokenize("Red ink. Black ink")  # 0, red 1, ink 2, . 3, 4, black 5, ink 6, 7
        >>> tokens.following(tokens.word_in(frozenset({"ink"})), np.array([1, 2])).tolist()
        [2, 4]
        """
        stops = np.flatnonzero(wanted | self.boundary)
        return stops.take(np.searchsorted(stops, indexes, side="right"), mode="clip")

    def phrase_starts(self, phrase: Sequence[frozenset[str]]) -> Ints:
        """Where a word of the first set is followed by one of the second, and so on.

        >>> tokens = tokenize("Red ink. Black ink")  # 0, red 1, ink 2, . 3, 4, black 5, ink 6, 7
        >>> tokens.phrase_starts([frozenset({"red", "black"}), frozenset({"ink"})]).tolist()
        [1, 5]
        """
        starts: Ints = np.flatnonzero(self.word_in(phrase[0]))
        for distance, words in enumerate(phrase[1:], 1):
            starts = starts[self.vocabulary.among(words, self.word[starts + distance])]
        return starts

    def count_in_sentence(self, wanted: Bools) -> Ints:
        """For each token, how many tokens of its sentence are wanted.

        >>> tokens = tokenize("Red ink. Black ink")  # 0, red 1, ink 2, . 3, 4, black 5, ink 6, 7
        >>> tokens.count_in_sentence(tokens.word_in(frozenset({"red", "ink"}))).tolist()
        [2, 2, 2, 2, 1, 1, 1, 0]
        """
        return np.bincount(self.sentence[wanted], minlength=self.sentence[-1] + 1)[self.sentence]

    def select(self, keep: Bools) -> "Tokens":
        """The batch with only the kept words. Sentences that are left empty go.

        >>> tokens = tokenize("Red ink. Black ink")
        >>> kept = tokens.select(tokens.word_in(frozenset({"black"})))
        >>> kept.vocabulary.spell(kept.word)
        ['', 'black', '']
        """
        indexes = np.flatnonzero(keep | self.boundary)
        boundary = self.boundary[indexes]
        return self.take(indexes[~(boundary & after(boundary))])

    def take(self, indexes: Ints) -> "Tokens":
        columns = self.form, self.word, self.lemma, self.tag, self.text, self.start, self.end
        return Tokens(self.vocabulary, self.text_count, *(column[indexes] for column in columns))


@cache
def _tag_table(tags: frozenset[Tag]) -> Bools:
    return np.array([tag in tags for tag in Tag])
