"""Zhang and Liu's method (2011), as printed. docs/explanation/paper-resources.md lists what the paper leaves open."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count

from opinery.base.arrays import Ints
from opinery.base.errors import OpineryError
from opinery.model.folder import Model, numbers_file
from opinery.reviews.graph import LinkGraph
from opinery.reviews.hits import hub_scores
from opinery.reviews.links import Links
from opinery.reviews.mre import mre
from opinery.reviews.quantifiers import Quantifiers
from opinery.reviews.rules import Aspect, Solution, Usage
from opinery.reviews.triples import find_triples, quantified_sentences
from opinery.text.reader import Reader, TextBatch
from opinery.text.vocabulary import Vocabulary

SEEDS_FILE = "seeds.txt"
VERBS_FILE = "verbs.tsv"


@dataclass(frozen=True)
class TripleLinks(Links):
    quantifiers: Quantifiers


class TripleFinder:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._tag = reader.tag

    def find(self, batch: TextBatch, domains: Sequence[str]) -> TripleLinks:
        tokens = self._tag(quantified_sentences(batch.tokens))  # not `batch.tagged`, as spaCy is slow
        verb, quantifiers, noun_end = find_triples(tokens)
        verbs = tokens.vocabulary.spell(tokens.lemma[verb])
        terms = list(spell_phrases(tokens.vocabulary, tokens.lemma, quantifiers.end, noun_end))
        return TripleLinks(tokens, verb, noun_end - 1, verbs, verbs, terms, quantifiers)


class QuantifierJudge:
    def __init__(self, model: Model, reader: Reader) -> None:
        """The paper's table is all that it needs."""

    def judge(self, links: Links) -> list[Usage]:
        tokens, quantifiers = links.tokens, links.narrowed(TripleLinks).quantifiers
        spelt = spell_phrases(tokens.vocabulary, tokens.word, quantifiers.start, quantifiers.end)
        return list(map(links.usage, count(), quantifiers.polarities(), spelt))


class MreRanker:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._seeds = model.terms(SEEDS_FILE)
        self._verb_scores = verb_scores(model)

    def solve(self, links: Mapping[str, int], previous: Mapping[str, float]) -> Solution:
        """Stage 2. It ignores `previous`: MRE drifts from its start, so a warm start would erase stage 1."""
        return mre(LinkGraph.from_counts(links), self._verb_scores)

    def fit(self, links_by_domain: Mapping[str, Mapping[str, int]]) -> dict[str, bytes]:
        """Stage 1: HITS on the links of the seeds, over all domains."""
        scores = stage_one(chain.from_iterable(links_by_domain.values()), self._seeds)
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


class NoAspects:
    """The paper reads resources alone."""

    def __init__(self, model: Model, reader: Reader) -> None:
        pass

    def find(self, batch: TextBatch, domains: Sequence[str]) -> list[list[Aspect]]:
        return [[] for _ in domains]
