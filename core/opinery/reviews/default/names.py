"""One name for each resource, which may depend on the kind of product."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from opinery.base.arrays import Bools, Ints
from opinery.model.folder import Model
from opinery.model.word_lists import entries
from opinery.reviews.aspects.names import domain_names
from opinery.reviews.default.knowledge import Knowledge
from opinery.reviews.default.phrases import Phrases
from opinery.reviews.paper import SEEDS_FILE
from opinery.reviews.synonyms import ProductKind, by_word, own_synonyms, read_names
from opinery.text.tokens import Tokens

NO_RESOURCE = ""
_NOTHING = "nothing"  # how the model's file spells that
_LONGEST_TERM = 30
_SUPPLY_REACH = 12  # tokens from "lasts" to what lasts


@dataclass(frozen=True)
class _Kind:
    """What words mean for one kind of product."""

    domains: frozenset[str]
    signs: frozenset[str]
    supply: str
    in_links: dict[str, str]
    in_remarks: dict[str, str]


class ResourceNames:
    def __init__(self, model: Model, knowledge: Knowledge) -> None:
        file, own = read_names(model), own_synonyms(model)
        seeds, ruled_out = model.terms(SEEDS_FILE), knowledge.ruled_out
        always, in_remarks = by_word(file.always, own) | own, by_word(file.in_remarks, own)
        implied = {word: name for word, name in by_word(file.implied, own).items() if word not in seeds}

        def allowed(names: dict[str, str]) -> dict[str, str]:
            return {
                word: NO_RESOURCE if name == _NOTHING or name in ruled_out else name for word, name in names.items()
            }

        def meanings(kind: ProductKind) -> _Kind:
            nouns = always | by_word(kind.names, own) | dict.fromkeys(ruled_out, NO_RESOURCE)
            supply = own.get(kind.supply, kind.supply) if kind.supply else NO_RESOURCE
            return _Kind(
                entries(kind.domains) | entries(kind.signs),
                entries(kind.signs),
                NO_RESOURCE if supply in ruled_out else supply,
                allowed(nouns | dict.fromkeys(in_remarks, NO_RESOURCE)),
                allowed(nouns | implied | in_remarks | by_word(kind.implied, own)),
            )

        self.knowledge = knowledge
        self.idioms = entries(file.idioms)
        self.parts = entries(file.parts)
        self.unnamed_supplies = entries(file.unnamed.supply)
        self.after_a_resource = entries(file.unnamed.after_a_resource)
        self._kinds = [meanings(kind) for kind in (ProductKind(signs=""), *file.kinds.values())]

    def in_batch(self, tokens: Tokens, phrases: Phrases, domains: Sequence[str]) -> "BatchNames":
        signs = [np.bincount(tokens.text[tokens.lemma_in(kind.signs)], minlength=len(domains)) for kind in self._kinds]
        by_domain = {domain: self._kind_of(domain) for domain in set(domains)}
        by_text = zip(domains, np.argmax(signs, axis=0).tolist(), strict=True)
        return BatchNames(self, tokens, phrases, [by_domain[domain] or self._kinds[kind] for domain, kind in by_text])

    def _kind_of(self, domain: str) -> _Kind | None:
        """The last word of a name is its head: a "car charger" is no car."""
        return next((kind for name in domain_names(domain) for kind in self._kinds if name in kind.domains), None)


@dataclass(frozen=True)
class BatchNames:
    """Each method gives `NO_RESOURCE` for a word that stands for none."""

    names: ResourceNames
    tokens: Tokens
    phrases: Phrases
    kinds: list[_Kind]  # of each text

    def of_links(self, heads: Ints) -> list[str]:
        tokens = self.tokens
        is_term = tokens.vocabulary.derive(_could_be_a_term, np.bool_, tokens.lemma[heads]).tolist()
        nouns = zip(self.names.knowledge.nouns(tokens, heads), tokens.text[heads].tolist(), is_term, strict=True)
        return [self.kinds[text].in_links.get(noun, noun) if is_term else NO_RESOURCE for noun, text, is_term in nouns]

    def of_remarks(self, marks: Ints) -> tuple[Ints, list[str]]:
        """For each marked word, the token that names its resource best, and the name."""
        tokens, names, is_resource = self.tokens, self.names, self._is_resource
        heads = marks - (tokens.vocabulary.among(names.after_a_resource, tokens.lemma[marks]) & is_resource[marks - 1])
        is_unnamed = tokens.vocabulary.among(names.unnamed_supplies, tokens.lemma[marks])
        earlier = tokens.previous(is_resource, marks)
        heads = np.where(is_unnamed & is_resource[earlier] & (marks - earlier <= _SUPPLY_REACH), earlier, heads)
        is_noun = self.phrases.is_noun[heads] & tokens.vocabulary.derive(
            _could_be_a_term, np.bool_, tokens.lemma[heads]
        )
        columns = (tokens.text[heads], is_noun)
        words = names.knowledge.nouns(tokens, heads), tokens.vocabulary.spell(tokens.word[heads])
        return heads, list(map(self._of_remark, *words, *(column.tolist() for column in columns)))

    def are_known(self, marks: Ints, resources: Sequence[str]) -> Bools:
        """Whether each marked word stands for a seed, or for the supply that its kind of product is known for."""
        is_seed = np.fromiter(map(self.names.knowledge.seeds.__contains__, resources), np.bool_)
        is_known: Bools = is_seed | self.tokens.vocabulary.among(self.names.unnamed_supplies, self.tokens.lemma[marks])
        return is_known

    def name_a_part(self, marks: Ints) -> Bools:
        """As "battery" does in "battery door"."""
        return self.tokens.vocabulary.among(self.names.parts, self.tokens.word[marks + 1])

    def _of_remark(self, lemma: str, word: str, text: int, is_noun: bool) -> str:
        kind = self.kinds[text]
        if lemma in self.names.unnamed_supplies:
            return kind.supply
        is_named = is_noun or lemma in self.names.knowledge.seeds
        return kind.in_remarks.get(lemma, kind.in_remarks.get(word, lemma if is_named else NO_RESOURCE))

    @cached_property
    def _is_resource(self) -> Bools:
        is_resource: Bools = self.phrases.is_resource & self.phrases.is_noun
        return is_resource


def _could_be_a_term(word: str) -> bool:
    return 1 < len(word) <= _LONGEST_TERM and word[0].isalpha()
