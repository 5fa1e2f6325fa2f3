"""What is kept of a comment, and which of an author's comments counts."""

from collections.abc import Iterable
from datetime import timedelta
from hashlib import blake2b

import msgspec

from opinery.base.events import EPOCH, Comment

PERSON_BYTES = 8
TIME_BYTES = 8
_MICROSECOND = timedelta(microseconds=1)
_NO_TIME = 2**63 - 1  # sorts last


class CommentContribution(msgspec.Struct, array_like=True, gc=False):
    photo: str
    region: str | None
    person: bytes | None  # stands for the author
    time: int | None  # Unix microseconds
    sums: tuple[int, ...] | None  # None if the comment is skipped

    @classmethod
    def of(cls, comment: Comment, sums: tuple[int, ...] | None) -> "CommentContribution":
        author, time = comment.author, comment.time
        return cls(
            comment.photo,
            comment.region,
            blake2b(author.encode(), digest_size=PERSON_BYTES).digest() if author else None,
            (time - EPOCH) // _MICROSECOND if time else None,
            sums,
        )

    def sort_key(self, id_: str) -> bytes:
        """Of one person's comments on a photo, the one with the lowest key counts."""
        time = _NO_TIME if self.time is None else self.time
        return (time + 2**63).to_bytes(TIME_BYTES) + id_.encode()


def repeats(contributions: Iterable[tuple[str, CommentContribution]]) -> set[str]:
    """The ids of comments that an earlier one, by the same author on the same photo, keeps from counting."""
    first: dict[tuple[str, bytes], tuple[str, CommentContribution]] = {}
    later = set()
    for id_, contribution in contributions:
        if contribution.person is None or contribution.sums is None:
            continue
        key = contribution.photo, contribution.person
        rival_id, rival = first.setdefault(key, (id_, contribution))
        if rival_id == id_:
            continue
        if contribution.sort_key(id_) < rival.sort_key(rival_id):
            first[key] = id_, contribution
            later.add(rival_id)
        else:
            later.add(id_)
    return later
