"""The links of a batch of reviews: each joins a verb to a noun that may be a resource."""

from dataclasses import dataclass
from typing import TypeVar

from opinery.base.arrays import Ints
from opinery.base.errors import OpineryError
from opinery.reviews.rules import Polarity, Usage
from opinery.text.tokens import Tokens

Kind = TypeVar("Kind", bound="Links")


@dataclass(frozen=True)
class Links:
    """One entry a link, in the order of the texts. A finder may add what else it knows, in a subclass."""

    tokens: Tokens  # tagged
    first: Ints  # the index of the link's first token
    last: Ints
    verbs: list[str]  # "go through"
    contexts: list[str]  # the verb as the link graph names it: "go through ~"
    terms: list[str]  # "ink"

    def usage(self, link: int, polarity: Polarity, quantifier: str | None = None, reason: str | None = None) -> Usage:
        start, end = int(self.tokens.start[self.first[link]]), int(self.tokens.end[self.last[link]])
        return Usage(self.terms[link], polarity, self.verbs[link], quantifier, start, end, reason)

    def narrowed(self, kind: type[Kind]) -> Kind:
        """For a judge that needs what only one finder knows."""
        if not isinstance(self, kind):
            raise OpineryError('the "judge" in the model\'s model.json can\'t read what its "links" part finds')
        return self
