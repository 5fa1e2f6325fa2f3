"""Draws batches of whole sentences from the lessons, and disguises some of their words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Bools, Floats, Ints, ranges
from opinery.model.folder import Model
from opinery.text.builtin.embedding_rows import NAME, EmbeddingRows
from opinery.text.builtin.tagger import BuiltinTagger
from opinery.text.opinion_network import CASES, shapes
from opinery.text.tags import Tag
from training.aspects.lessons import Lesson
from training.aspects.sets import BEGIN

BATCH_TOKENS = 2048
_UNKNOWN_SHARE, _UNKNOWN_USES = 0.02, 0.5  # a word used n times is made unknown with a chance of 0.02 + 0.5 / (n + 2)
_UNLEARNED_SHARE = 0.15  # of words, which have only their pretrained vector
_LOWER_CASE_SHARE = 0.15
_SWAP_SHARE = 0.15  # of one-word aspects, which are replaced by another


class Batch(NamedTuple):
    rows: Ints
    learned: Bools
    shapes: Ints
    targets: Floats  # token, then the classes of each head in turn
    hints: Floats
    hinted: Bools


class Batches:
    def __init__(self, lessons: list[Lesson], embedding_rows: EmbeddingRows) -> None:
        self.heads = {head: target.shape[1] for lesson in lessons for head, target in lesson.targets.items()}
        self.hint_size = max(lesson.hints.shape[1] for lesson in lessons if lesson.hints is not None)
        tagger = BuiltinTagger(Model.shipped())
        self._all = Batch(
            *map(np.concatenate, zip(*(self._whole(x, embedding_rows, tagger) for x in lessons), strict=True))
        )
        rows = self._all.rows
        repeats = np.repeat([lesson.repeats for lesson in lessons], [len(lesson.tokens) for lesson in lessons])
        boundaries = np.flatnonzero(rows == 0)
        starts, lengths = boundaries[:-1], np.diff(boundaries)
        times = repeats[starts] * (lengths > 1)
        self._starts, self._lengths = np.repeat(starts, times), np.repeat(lengths, times)
        self.per_epoch = int(self._lengths.sum()) // BATCH_TOKENS

        words = enumerate(embedding_rows.entries)
        self._if_unknown = np.array(
            [embedding_rows.row_if_unknown(w) if 0 < r < embedding_rows.row[NAME] else r for r, w in words]
        )
        self._unknown_chance = _UNKNOWN_SHARE + _UNKNOWN_USES / (
            np.bincount(rows, minlength=len(embedding_rows.entries)) + 2
        )
        self._is_kind = np.arange(len(embedding_rows.entries)) >= embedding_rows.row[NAME]

        column = np.cumsum([0, *self.heads.values()])[list(self.heads).index("span")]
        self._of_resource = np.repeat([head == "resource" for head in self.heads], list(self.heads.values()))
        begins, inside = self._all.targets[:, column + BEGIN], self._all.targets[:, column + BEGIN + 1]
        is_noun = np.isin(self._all.shapes // CASES, (Tag.NN, Tag.NNS))
        self._swappable = is_noun & (begins > 0.7) & (np.roll(inside, -1) < 0.3)
        self._aspects, uses = np.unique(np.repeat(rows, repeats * self._swappable), return_counts=True)
        self._aspect_chance = uses**0.7 / (uses**0.7).sum()

    def epoch(self, random: np.random.Generator) -> Iterator[Batch]:
        for sentences in np.array_split(random.permutation(len(self._starts)), self.per_epoch):
            places = ranges(self._starts[sentences], self._lengths[sentences])
            # Boundaries close the batch, and round its length: each new length costs the library a new kernel.
            places = np.pad(places, (0, 64 - len(places) % 64))
            batch = Batch(*(column.take(places, axis=0) for column in self._all))
            self._disguise(batch, self._swappable[places], random)
            yield batch

    def _disguise(self, batch: Batch, swappable: Bools, random: np.random.Generator) -> None:
        rows, dice = batch.rows, random.random((4, len(batch.rows)))
        swapped = swappable & (dice[0] < _SWAP_SHARE)
        rows[swapped] = random.choice(self._aspects, swapped.sum(), p=self._aspect_chance)
        batch.targets[np.ix_(swapped, self._of_resource)] = 0  # a great screen is no remark, but a great battery is
        unknown = dice[1] < self._unknown_chance[rows]
        rows[unknown] = self._if_unknown[rows[unknown]]
        batch.hinted[swapped | unknown] = False
        batch.learned[:] = (dice[2] > _UNLEARNED_SHARE) | self._is_kind[rows]
        lowered = dice[3][np.cumsum(rows == 0) - 1] < _LOWER_CASE_SHARE
        batch.shapes[lowered] -= batch.shapes[lowered] % CASES

    def _whole(self, lesson: Lesson, embedding_rows: EmbeddingRows, tagger: BuiltinTagger) -> Batch:
        tokens, size = lesson.tokens, len(lesson.tokens)
        targets = [lesson.targets.get(head, np.zeros((size, classes))) for head, classes in self.heads.items()]
        return Batch(
            embedding_rows.rows(tokens).astype(np.intp),
            np.ones(size, np.bool_),
            shapes(tagger(tokens)),
            np.concatenate(targets, axis=1, dtype=np.float16),
            np.zeros((size, self.hint_size), np.float16) if lesson.hints is None else lesson.hints,
            ~tokens.boundary & (lesson.hints is not None),
        )
