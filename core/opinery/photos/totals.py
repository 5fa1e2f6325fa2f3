"""What a comment adds to its photo, and the rows that follow from the totals."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from hashlib import blake2b
from typing import TypeAlias

import msgspec

from opinery.base.events import EPOCH, Comment
from opinery.base.rows import MILLION, PhotoRow, PhotoScore
from opinery.totals.sums import Sums

EVERYWHERE = ""  # the region of a photo's overall totals
PERSON_BYTES = 8
TURN_TIME_BYTES = 8
_MICROSECOND = timedelta(microseconds=1)
_NO_TIME = 2**63 - 1  # sorts last

Quality: TypeAlias = Callable[[int, Sequence[int]], float]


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

    def turn(self, id_: str) -> bytes:
        """Of one person's comments on a photo, the one with the lowest turn counts."""
        time = _NO_TIME if self.time is None else self.time
        return (time + 2**63).to_bytes(TURN_TIME_BYTES) + id_.encode()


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
        if contribution.turn(id_) < rival.turn(rival_id):
            first[key] = id_, contribution
            later.add(rival_id)
        else:
            later.add(id_)
    return later


class PhotoTotals(Sums[tuple[str, str]]):
    """By photo and region: the comments that name it, those that count, and their sums."""

    def include(self, comment: CommentContribution, *, counts: bool, sign: int = 1) -> None:
        self._add_everywhere(comment, (1, 1, *comment.sums) if counts and comment.sums else (1,), sign)

    def count(self, comment: CommentContribution, sign: int) -> None:
        """Let a comment that is included start or stop counting."""
        self._add_everywhere(comment, (0, 1, *(comment.sums or ())), sign)

    def _add_everywhere(self, comment: CommentContribution, vector: Sequence[int], sign: int) -> None:
        self.add((comment.photo, EVERYWHERE), vector, sign)
        if comment.region:
            self.add((comment.photo, comment.region), vector, sign)


def photo_row(photo: str, total: Sequence[int], quality: Quality) -> PhotoRow:
    comments, sums = (total[1], total[2:]) if len(total) > 1 and total[1] else (0, (0, 0))
    return PhotoRow(photo, sums[0] / MILLION, sums[1] / MILLION, round(quality(comments, sums), 6), comments)


def rank_photos(rows: Iterable[PhotoRow], by: PhotoScore, *, worst: bool = False) -> list[PhotoRow]:
    """Ties go by name. Photos with no comment that counts come last."""
    direction = 1 if worst else -1
    return sorted(rows, key=lambda row: (not row.comments, direction * getattr(row, by), row.photo))
