"""Photo features (section 4.4.1): the nouns that stand for the photograph, and sentences that imply one."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from opinery.base.arrays import Bools
from opinery.model.folder import terms_file
from opinery.text.tags import NOUNS
from opinery.text.tokens import Tokens

FEATURES_FILE = "features.txt"
CANDIDATES_FILE = "feature-candidates.txt"
_CANDIDATES = 100
_IMPLICIT_BELOW_WORDS = 6


def is_feature(tokens: Tokens, features: frozenset[str]) -> Bools:
    return tokens.tag_in(NOUNS) & (tokens.lemma_in(features) | tokens.word_in(features))


def implies_feature(tokens: Tokens) -> Bools:
    """For each token, whether its sentence is very short and has no noun: "Well done."."""
    words = tokens.count_in_sentence(is_word(tokens))
    implies: Bools = (words < _IMPLICIT_BELOW_WORDS) & (
        tokens.count_in_sentence(tokens.tag_in(NOUNS) & is_word(tokens)) == 0
    )
    return implies


def is_word(tokens: Tokens) -> Bools:
    """Not punctuation or an emoji, whatever the tagger takes it for."""
    return tokens.vocabulary.derive(_has_letter_or_digit, np.bool_, tokens.word)


def candidates(regions: Sequence[Mapping[str, int]]) -> list[str]:
    """The most frequent of the nouns that occur in at least four regions out of five."""
    spread = Counter(noun for counts in regions for noun in counts)
    widespread = [noun for noun, found_in in spread.items() if 5 * found_in >= 4 * len(regions)]
    widespread.sort(key=lambda noun: (-sum(counts.get(noun, 0) for counts in regions), noun))
    return widespread[:_CANDIDATES]


def candidates_file(regions: Sequence[Mapping[str, int]]) -> bytes:
    heading = f"The most frequent widespread nouns. Copy those that name the photograph to {FEATURES_FILE}."
    return terms_file(heading, candidates(regions))


def _has_letter_or_digit(word: str) -> bool:
    return any(map(str.isalnum, word))
