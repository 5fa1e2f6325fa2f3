"""The keys about reviews that are not totals. Format 1 has only `RemarkKeys.every`."""

from typing import NamedTuple

from opinery.reviews.rules import Polarity
from opinery.reviews.terms import TermKind
from opinery.reviews.totals import ASPECTS
from opinery_streams.store.connection import Store
from opinery_streams.store.keys import Keys
from opinery_streams.store.meta import stored_rules

# Most reviews have several of these, so they share indexes, which readers filter: an entry for each remark, and one
# for the review's product, in place of three for each remark.
_COMMON_KINDS = [ASPECTS]


async def are_complete(store: Store) -> bool:
    return await stored_rules(store) is not None


def revisions(keys: Keys) -> str:
    """Hash: domain to a random value that is replaced whenever its totals change."""
    return keys.private("revisions")


class RemarkKeys(NamedTuple):
    """Sorted sets of the ids of the reviews that praise or blame a term, by time. No term holds a tab."""

    keys: Keys
    kind: TermKind
    domain: str
    term: str
    polarity: Polarity

    def every(self) -> str:
        return self._key("", self.domain)

    def timed(self) -> str:
        """At least those that have a time of their own."""
        return self.every() if self.kind in _COMMON_KINDS else self._key("timed-", self.domain)

    def of_product(self, product: str) -> str:
        """At least the product's."""
        ending = f"{len(self.domain)}\t{self.domain}\t{product}"  # the length says where the domain ends
        if self.kind in _COMMON_KINDS:
            return self.keys.private(f"{self.kind.prefix}product:{ending}")
        return self._key("product-", ending)

    def _key(self, index: str, ending: str) -> str:
        return self.keys.private(f"{self.kind.prefix}{index}{self.polarity}:{self.term}\t{ending}")
