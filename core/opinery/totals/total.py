"""A total is declared once. Memory and Redis both keep it as the declaration says."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from opinery.totals.sums import Sums

Contribution = TypeVar("Contribution")
Key = TypeVar("Key", bound=Hashable)
Columns = TypeVar("Columns")

Scope: TypeAlias = tuple[str, ...]  # it ends with a domain or a photo. What comes before that holds no tab.
Amount: TypeAlias = int | Sequence[int]  # a count, or a whole number for each column
Additions: TypeAlias = Iterable[tuple[Scope, Key, Amount]]


@dataclass(frozen=True, eq=False)
class Total(Generic[Contribution, Key, Columns]):
    """A table of sums for each scope.

    >>> letters = Total("letters", str, int, lambda words: ((("en",), word[0], len(word)) for word in words))
    >>> letters.change(added=["ink", "ice", "gas"], removed=["ice"])
    {('en',): {'i': 3, 'g': 3}}
    """

    name: str  # part of its keys in Redis, so it never changes
    key: Any  # the type of a row's key
    columns: Callable[..., Columns]  # `int` for a count, or a named tuple. A later column comes last, with a default.
    adds: Callable[[Sequence[Contribution]], Additions[Key]]  # takes a batch, but each event adds on its own
    public: bool = False  # whether users may read its keys in Redis

    def change(
        self, added: Sequence[Contribution], removed: Sequence[Contribution] = ()
    ) -> dict[Scope, dict[Key, Amount]]:
        tables: defaultdict[Scope, Any] = defaultdict(dict if self.columns is int else Sums)
        for contributions, sign in (removed, -1), (added, 1):
            for scope, key, amount in self.adds(contributions):
                table = tables[scope]
                if isinstance(amount, int):
                    table[key] = table.get(key, 0) + sign * amount
                else:
                    table.add(key, amount, sign)
        return dict(tables)

    def tables(self, contributions: Sequence[Contribution]) -> dict[Scope, dict[Key, Columns]]:
        return {
            scope: {key: self.named(amount) for key, amount in table.items()}
            for scope, table in self.change(contributions).items()
        }

    def named(self, amount: Amount) -> Columns:
        return self.columns(amount) if isinstance(amount, int) else self.columns(*amount)
