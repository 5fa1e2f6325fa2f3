"""A user's list of the terms that truly are resources."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

from opinery.base.errors import OpineryError
from opinery.base.events import fold
from opinery.reviews.lookup import plain_term

_EVERY_DOMAIN = ""


def true_terms(text: str, domains: Iterable[str]) -> dict[str, set[str]]:
    """The terms of those `domains` that have any, from JSON or from lines of `term` or `domain,term`."""
    terms: defaultdict[str, set[str]] = defaultdict(set)
    for domain, term in _from_json(text) if text.lstrip().startswith(("{", "[")) else _from_lines(text):
        if term.strip():
            terms[fold(domain)].add(plain_term(term))
    return {domain: found for domain in domains if (found := terms[domain] | terms[_EVERY_DOMAIN])}


def _from_json(text: str) -> Iterable[tuple[str, str]]:
    try:
        lists = msgspec.json.decode(text, type=dict[str, list[str]])
    except msgspec.DecodeError as error:
        raise OpineryError(f'the true terms must read like {{"printer": ["ink", "paper"]}}: {error}') from None
    return ((domain, term) for domain, terms in lists.items() for term in terms)


def _from_lines(text: str) -> Iterable[tuple[str, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        cells = line.partition("#")[0].strip().split("\t" if "\t" in line.strip() else ",")
        if len(cells) > 2:
            raise OpineryError(f"line {number} of the true terms must hold one term, or a domain and one term")
        yield cells[0] if len(cells) == 2 else _EVERY_DOMAIN, cells[-1]
