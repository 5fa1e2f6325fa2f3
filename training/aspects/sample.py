"""Chooses the review sentences that the teacher labels. Reviews are `reviews/DOMAIN.jsonl.gz`, with `text`."""

from collections import Counter
from pathlib import Path

import numpy as np

from opinery.base.arrays import Bools, Floats
from opinery.text.clean import clean
from opinery.text.tokenizer import Tokenizer
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import WordTable
from training.aspects.sets import BEGIN, Labelled, read_rows, sentence_spans

# Each domain's part of the sample, against 1 for those that are not named.
_SHARES = {"mobile": 7, "tv": 7, "printer": 4.5, "car": 6, "hotel": 3, "camera": 2, "coffee_maker": 2, "mobile_app": 2}
_FEWEST_WORDS, _MOST_WORDS = 3, 45
_MOST_REVIEWS = 15_000  # of a domain


def review_texts(data: Path) -> dict[str, list[str]]:
    """The cleaned reviews of each domain."""
    random, texts = np.random.default_rng(0), {}
    for file in sorted(data.glob("reviews/*.jsonl.gz")):
        rows = read_rows(file)
        chosen = random.permutation(len(rows))[:_MOST_REVIEWS]
        texts[file.name.partition(".")[0]] = [clean(rows[number]["text"]) for number in chosen]
    return texts


def best_first(reviews: dict[str, list[str]], examples: list[Labelled]) -> list[str]:
    """Distinct sentences, so ordered that the first of them, however many, are a sample of all domains.

    Sentences are likelier to come early if their words are those of the examples' sentences that have aspects.
    """
    random, wanted = np.random.default_rng(0), Counter[str]()
    for part in examples:
        wanted += _counts(part.tokens, part.tokens.count_in_sentence(part.span == BEGIN) > 0)
    turns: dict[str, float] = {}
    for domain, texts in reviews.items():
        tokens = Tokenizer()(texts)
        starts, words = sentence_spans(tokens)
        likeness = np.add.reduceat(_log_odds(tokens, wanted), starts) / np.sqrt(words + 5)
        order = np.argsort(-1.2 * likeness / likeness.std() - random.gumbel(size=len(starts)))
        order = order[(words[order] >= _FEWEST_WORDS) & (words[order] <= _MOST_WORDS)]
        first, last = starts[order], starts[order] + words[order] - 1
        turn = np.cumsum(words[order]) / _SHARES.get(domain, 1)
        for text, start, end, when in zip(tokens.text[first], tokens.start[first], tokens.end[last], turn, strict=True):
            turns.setdefault(texts[text][start:end], when)
    return sorted(turns, key=turns.__getitem__)


def _counts(tokens: Tokens, among: Bools) -> Counter[str]:
    return Counter(tokens.vocabulary.spell(tokens.word[among & ~tokens.boundary]))


def _log_odds(tokens: Tokens, wanted: Counter[str]) -> Floats:
    usual = _counts(tokens, ~tokens.boundary)
    scale, prior = wanted.total() / usual.total(), 5
    odds = {word: np.log((wanted[word] + prior) / (count * scale + prior)) for word, count in usual.items()}
    # A domain's own words are rare in the examples, and must not count against a sentence.
    return tokens.vocabulary.look_up(WordTable(odds, np.float32), tokens.word).clip(-0.5, 2)
