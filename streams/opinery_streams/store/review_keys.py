"""The keys that let a page about reviews be read without reading its whole domain. Format 1 lacks them."""

from opinery.reviews.rules import Polarity
from opinery_streams.store.connection import Store
from opinery_streams.store.keys import Keys
from opinery_streams.store.meta import stored_rules


async def are_complete(store: Store) -> bool:
    return await stored_rules(store) is not None


def revisions(keys: Keys) -> str:
    """Hash: domain to a random value that is replaced whenever its totals change."""
    return keys.private("revisions")


def months(keys: Keys, domain: str) -> str:
    """Hash: month to its number of reviews."""
    return keys.private(f"months:{domain}")


def term_months(keys: Keys, domain: str) -> str:
    """Hash: a `TermMonth` to its praise and complaints."""
    return keys.private(f"term-months:{domain}")


def timed_remarks(keys: Keys, domain: str, term: str, polarity: Polarity) -> str:
    """Sorted set: those of `Keys.remarks` that have a time of their own."""
    return keys.private(f"timed-{polarity}:{term}\t{domain}")


def product_remarks(keys: Keys, domain: str, term: str, polarity: Polarity, product: str) -> str:
    """Sorted set: those of `Keys.remarks` that name the product. The length says where the domain ends."""
    return keys.private(f"product-{polarity}:{term}\t{len(domain)}\t{domain}\t{product}")
