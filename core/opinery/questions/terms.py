"""Finds the terms that a user's names stand for, and says which names no review has."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from opinery.model.folder import Model
from opinery.questions.source import TotalsSource
from opinery.reviews.aspects.names import aspect_synonyms, domain_names, names_by_domain
from opinery.reviews.lookup import find_term, near_terms, spellings
from opinery.reviews.synonyms import read_synonyms
from opinery.reviews.terms import TermKind
from opinery.reviews.totals import ASPECTS, RESOURCES, REVIEWS_BY_PRODUCT

NO_REVIEWS = "There are no reviews."
_SPEAKS_OF = {"resource": "speaks of using", "aspect": "praises or blames"}


class FoundTerms(NamedTuple):
    by_domain: dict[str, list[str]]  # only the domains that have any
    notes: list[str]


def synonyms_by_kind(model: Model) -> dict[TermKind, Mapping[str, str]]:
    """A name that holds for one kind of product only is written after that kind and a tab."""
    lists = names_by_domain(model).items()
    own = {f"{domain}\t{other}": name for domain, names in lists if domain for other, name in names.items()}
    return {RESOURCES: read_synonyms(model), ASPECTS: aspect_synonyms(model) | own}


def _in_domain(synonyms: Mapping[str, str], domain: str) -> dict[str, str]:
    """The domain's own names overrule the others."""
    found = dict(synonyms)
    for stem in (f"{name}\t" for name in reversed(domain_names(domain))):
        found |= {other.removeprefix(stem): term for other, term in synonyms.items() if other.startswith(stem)}
    return found


async def chosen_domains(source: TotalsSource, domain: str) -> list[str]:
    """With no domain, all."""
    if not domain:
        return await source.domains()
    await source.require_domain(domain)
    return [domain]


async def find_terms(source: TotalsSource, kind: TermKind, domains: Sequence[str], names: Sequence[str]) -> FoundTerms:
    """It reads all of a domain's terms only to give hints for an unknown name."""

    async def mentions_of(domain: str, terms: Iterable[str] | None) -> dict[str, int]:
        return {term: counts.mentions for term, counts in (await source.read(kind.terms, (domain,), terms)).items()}

    if not any([await source.has_rows(REVIEWS_BY_PRODUCT, (domain,)) for domain in domains]):
        return FoundTerms({}, [NO_REVIEWS])
    all_synonyms = await source.synonyms(kind)
    found: dict[str, list[str]] = {}
    known: set[str] = set()
    for domain in domains:
        synonyms = _in_domain(all_synonyms, domain)
        mentions = await mentions_of(domain, possible_terms(names, synonyms))
        if terms := {name: term for name in names if (term := find_term(name, mentions, synonyms))}:
            found[domain] = list(dict.fromkeys(terms.values()))
            known.update(terms)
    if unknown := [name for name in names if name not in known]:
        every_term = [await mentions_of(domain, None) for domain in domains]
        return FoundTerms(found, await source.compute(partial(_not_spoken_of, kind, unknown, every_term)))
    return FoundTerms(found, [])


def possible_terms(names: Sequence[str], synonyms: Mapping[str, str]) -> set[str]:
    """The only ones whose mentions `find_term` needs."""
    endings = {" ".join(words[start:]) for words in map(str.split, names) for start in range(len(words))}
    forms = {form for ending in endings for form in spellings(ending)}
    return forms | {synonyms[form] for form in forms if form in synonyms}


def _not_spoken_of(kind: TermKind, names: Sequence[str], domains: Iterable[Mapping[str, int]]) -> list[str]:
    """A note on each unknown name, with hints from the domains' mentions."""
    mentions = sum(map(Counter, domains), Counter[str]())
    notes = []
    for name in names:
        near = near_terms(name, mentions)
        hint = f" Did you mean {' or '.join(map(repr, near))}?" if near else ""
        notes.append(f"No review {_SPEAKS_OF[kind.name]} {name!r}.{hint}")
    return notes
