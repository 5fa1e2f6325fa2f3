"""One name for each aspect."""

import re
from collections import defaultdict
from functools import lru_cache

from opinery.base.errors import OpineryError
from opinery.model.folder import Model

NAMES_FILE = "aspect-names.txt"
OVERALL = "overall"  # stands for the product itself
_EVERY_DOMAIN = ""
_LINE = re.compile(r"([^:()]+?) ?(?:\(([^()]+)\))? ?:(.*)")
# After another aspect, these only say what is judged of it: "screen size" is the screen.
_LIGHT_HEADS = frozenset(
    {"quality", "size", "life", "level", "system", "feature", "function", "design", "performance", "option", "area"}
)
_LONGEST_NAME = 4  # words
_UNLISTED_WORDS = 2  # that are kept of a name that no line has
_REMEMBERED = 50_000


def aspect_synonyms(model: Model) -> dict[str, str]:
    """Each other name, to the aspect that it counts as in any domain."""
    return {other: name for other, name in names_by_domain(model)[_EVERY_DOMAIN].items() if other != name}


@lru_cache(_REMEMBERED)
def domain_names(domain: str) -> list[str]:
    """What a domain's product may be called, the most exact first.

    >>> domain_names("Coffee_Makers")
    ['coffee makers', 'coffee maker', 'makers', 'maker']
    """
    words = re.findall(r"[^\W_]+", domain.lower())
    names = (" ".join(words), words[-1]) if words else ()
    return list(dict.fromkeys(form for name in names for form in (name, _singular(name))))


class AspectNames:
    def __init__(self, model: Model) -> None:
        self._by_domain = dict(names_by_domain(model))
        self.name = lru_cache(_REMEMBERED)(self._name)
        self._tables = lru_cache(_REMEMBERED)(self._tables_of)

    def listed(self, phrase: str, domain: str) -> str | None:
        """The aspect that the file, or the domain's own name, makes of exactly this phrase."""
        return next((table[phrase] for table in self._tables(domain) if phrase in table), None)

    def _name(self, phrase: str, domain: str) -> str:
        """`phrase` is in lower case, and its last word is singular. Its longest listed ending decides."""
        words = phrase.split()[-_LONGEST_NAME:]
        for start in range(len(words)):
            if start and start == len(words) - 1 and words[-1] in _LIGHT_HEADS:
                judged = self.listed(words[-2], domain)
                if judged not in (None, OVERALL):
                    return str(judged)
            if name := self.listed(" ".join(words[start:]), domain):
                return name
        return " ".join(words[-_UNLISTED_WORDS:])

    def _tables_of(self, domain: str) -> list[dict[str, str]]:
        names = domain_names(domain)
        own = [self._by_domain[name] for name in names if name in self._by_domain]
        return [*own, dict.fromkeys(names, OVERALL), self._by_domain[_EVERY_DOMAIN]]


def names_by_domain(model: Model) -> defaultdict[str, dict[str, str]]:
    """A line reads `screen: display, lcd`, or for some domains only, `engine (car, truck): motor`."""
    names: defaultdict[str, dict[str, str]] = defaultdict(dict, {_EVERY_DOMAIN: {}})
    for number, line in model.lines(NAMES_FILE) if model.parts.get("aspects") != "none" else ():
        if not (parts := _LINE.fullmatch(line)):
            raise OpineryError(f"line {number} of the model's {NAMES_FILE} must read like `screen: display, lcd`")
        name, domains, others = parts.groups()
        for domain in [found[0] for found in map(domain_names, (domains or "").split(",")) if found] or [_EVERY_DOMAIN]:
            names[domain].setdefault(name, name)
            names[domain] |= {other.strip(): name for other in others.split(",") if other.strip()}
    return names


def _singular(name: str) -> str:
    return re.sub(r"(?<=ch|sh|ss)es$|(?<!s)s$", "", re.sub(r"ies$", "y", name))
