"""Zhang and Liu's method (2011), as printed. docs/explanation/paper-resources.md lists what the paper leaves open."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from opinery.base.arrays import Ints, split_by
from opinery.base.errors import OpineryError
from opinery.base.events import Review
from opinery.model.folder import Model, numbers_file
from opinery.reviews.graph import LinkGraph, link_name
from opinery.reviews.hits import hub_scores
from opinery.reviews.mre import mre
from opinery.reviews.rules import Findings, Solution, Usage
from opinery.reviews.triples import find_triples, quantified_sentences
from opinery.text.reader import Reader
from opinery.text.vocabulary import Vocabulary

SEEDS_FILE = "seeds.txt"
VERBS_FILE = "verbs.tsv"


class PaperReviewRules:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._reader = reader
        self._seeds = model.terms(SEEDS_FILE)
        self._verb_scores = verb_scores(model)

    def read(self, texts: Sequence[str]) -> list[Findings]:
        tokens = self._reader.tag(quantified_sentences(self._reader.tokenize(texts)))
        verb, quantifier, noun_end = find_triples(tokens)
        usages = map(
            Usage,
            spell_phrases(tokens.vocabulary, tokens.lemma, quantifier.end, noun_end),
            quantifier.polarities(),
            tokens.vocabulary.spell(tokens.lemma[verb]),
            spell_phrases(tokens.vocabulary, tokens.word, quantifier.start, quantifier.end),
            tokens.start[verb].tolist(),
            tokens.end[noun_end - 1].tolist(),
        )
        return [
            Findings([link_name(usage.verb, usage.resource) for usage in found], found)
            for found in split_by(tokens.text[verb], list(usages), len(texts))
        ]

    def solve(self, links: Mapping[str, int], previous: Mapping[str, float]) -> Solution:
        """Stage 2. It ignores `previous`: MRE drifts from its start, so a warm start would erase stage 1."""
        return mre(LinkGraph.from_counts(links), self._verb_scores)

    def fit(self, batches: Iterable[Sequence[Review]]) -> dict[str, bytes]:
        """Stage 1: HITS on the links of the seeds, over all domains."""
        texts = ([review.text for review in batch] for batch in batches)
        scores = stage_one((link for batch in texts for found in self.read(batch) for link in found.links), self._seeds)
        if not scores:
            raise OpineryError(
                'no review has a verb, a quantifier and a seed, as in "uses a lot of water": '
                f"give more reviews, or add your resources to the model's {SEEDS_FILE}"
            )
        best_first = sorted(scores.items(), key=lambda row: -row[1])
        return {VERBS_FILE: numbers_file("Verbs, with their HITS hub scores over the seeds.", best_first)}


def stage_one(links: Iterable[str], seeds: frozenset[str]) -> dict[str, float]:
    return hub_scores(LinkGraph.from_counts({link: 1 for link in links if link.partition("\t")[2] in seeds}))


def verb_scores(model: Model) -> dict[str, float]:
    scores = model.numbers(VERBS_FILE)
    for verb, score in scores.items():
        if not 0 <= score <= 1:
            raise OpineryError(f"the score of {verb!r} in the model's {VERBS_FILE} must be from 0 to 1")
    return scores


def spell_phrases(vocabulary: Vocabulary, ids: Ints, starts: Ints, ends: Ints) -> Iterator[str]:
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        yield " ".join(vocabulary.spell(ids[start:end]))
