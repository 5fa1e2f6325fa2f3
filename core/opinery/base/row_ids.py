"""Ids for rows that have none, so that a file that is read twice, or an overlapping one, counts once."""

from collections import Counter
from hashlib import blake2b

import msgspec

from opinery.base.events import Comment, Event, Review


class RowIds:
    """For one file. The same row gets the same id in any file. Without a time, identical rows are numbered apart."""

    def __init__(self) -> None:
        self._untimed: Counter[bytes] = Counter()

    def fill(self, event: Event) -> Event:
        if isinstance(event, Review | Comment) and not event.id:
            digest = blake2b(msgspec.json.encode(_identity(event)), digest_size=12).digest()
            event.id = digest.hex()
            if event.time is None:
                self._untimed[digest] += 1
                if self._untimed[digest] > 1:
                    event.id += f"-{self._untimed[digest]}"
        return event


def _identity(event: Review | Comment) -> Review | Comment:
    """The fields that make an id. No more may join them, or a file that is published again would count twice."""
    return msgspec.structs.replace(event, rating=None) if isinstance(event, Review) else event
