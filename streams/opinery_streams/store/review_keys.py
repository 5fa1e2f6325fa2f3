"""The keys about reviews that are not totals. Format 1 has only `RemarkKeys.every`."""

from typing import NamedTuple

from opinery.reviews.rules import Polarity
from opinery.reviews.terms import TermKind
from opinery_streams.store.connection import Store
from opinery_streams.store.keys import Keys
from opinery_streams.store.meta import stored_rules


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
        """Those that have a time of their own."""
        return self._key("timed-", self.domain)

    def of_product(self, product: str) -> str:
        """The length says where the domain ends."""
        return self._key("product-", f"{len(self.domain)}\t{self.domain}\t{product}")

    def _key(self, index: str, ending: str) -> str:
        return self.keys.private(f"{self.kind.prefix}{index}{self.polarity}:{self.term}\t{ending}")
