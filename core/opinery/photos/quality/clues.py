"""What `quality` reads in a comment: its words, its pairs of words, and its opinions."""

from typing import NamedTuple
from zlib import crc32

import numpy as np

from opinery.base.arrays import Ints
from opinery.photos.features import is_word
from opinery.photos.opinions import Scored
from opinery.text.tokens import Tokens

ANY_COMMENT = 0  # the key of what a comment adds before it is read; the next eight are the kinds of opinion
_TEXT_BITS = 23  # which leaves 40 for a key
_ALONE = 1 << 32  # no word's hash
_MIXERS = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9


class Clues(NamedTuple):
    """A clue is known by a hash, so that a model holds nobody's words and loads with no parsing."""

    keys: Ints
    texts: Ints  # for each key
    lengths: Ints  # of each text, in words


def find_clues(tokens: Tokens, scored: Scored) -> Clues:
    """Saying the same again adds nothing."""
    hashes = tokens.vocabulary.derive(_hash, np.int64, tokens.word)
    indexes = np.flatnonzero(~tokens.boundary)
    words, texts = hashes[indexes], tokens.text[indexes]
    kinds = ANY_COMMENT + 1 + scored.on_photo + 2 * (scored.weights > 0) + 4 * (scored.reasons > 0)
    names, judging = tokens.vocabulary.derive(_hash, np.int64, scored.names), tokens.text[scored.indexes]
    opinions = _entries(_ALONE + kinds, names, judging)
    opinions, first = np.unique(opinions, return_index=True)
    entries = np.concatenate([_entries(_ALONE, words, texts), _entries(hashes[indexes - 1], words, texts), opinions])
    entries.sort()
    entries = entries[np.diff(entries, prepend=-1) != 0]
    return Clues(
        np.concatenate([kinds[first], entries >> _TEXT_BITS]),
        np.concatenate([judging[first], entries & (1 << _TEXT_BITS) - 1]),
        np.bincount(tokens.text[is_word(tokens)], minlength=tokens.text_count),
    )


def _entries(contexts: Ints | int, words: Ints, texts: Ints) -> Ints:
    """A key and a text in one number, so that one sort finds the repeats."""
    mixed = np.array(contexts, np.uint64, ndmin=1) * np.uint64(_MIXERS[0]) ^ words.astype(np.uint64)
    keys = (mixed * np.uint64(_MIXERS[1]) >> np.uint64(_TEXT_BITS + 1)).astype(np.int64)
    entries: Ints = keys << _TEXT_BITS | texts
    return entries


def _hash(word: str) -> int:
    return crc32(word.encode(errors="surrogatepass"))
