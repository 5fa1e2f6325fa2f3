"""The totals that comments add to. Memory and Redis keep each one in `PHOTO_TOTALS`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from opinery.photos.contribution import CommentContribution
from opinery.totals.total import Additions, Total

EVERYWHERE = ""  # the region of a photo's overall totals


class CountedComment(NamedTuple):
    comment: CommentContribution
    counts: bool  # False for an author's repeat
    whole: bool = True  # False for a comment that stays, and only starts or stops counting


class OpinionSums(NamedTuple):
    named_by: int  # comments, whether or not they count
    comments: int  # that count
    po: int  # in millionths
    gs: int
    quality_sums: tuple[int, ...]  # the model says how many there are, and what they mean

    @classmethod
    def of(cls, named_by: int, comments: int = 0, po: int = 0, gs: int = 0, *quality_sums: int) -> "OpinionSums":
        return cls(named_by, comments, po, gs, quality_sums) if comments else cls(named_by, 0, 0, 0, ())


def regions_of(comment: CommentContribution) -> tuple[str, ...]:
    return (EVERYWHERE, comment.region) if comment.region else (EVERYWHERE,)


def _opinions(comments: Sequence[CountedComment]) -> Additions[str]:
    for comment, counts, whole in comments:
        amount = (int(whole), 1, *comment.sums) if counts and comment.sums else (int(whole),)
        for region in regions_of(comment):
            yield (comment.photo,), region, amount


OPINIONS = Total("totals", str, OpinionSums.of, _opinions)

PHOTO_TOTALS: list[Total[CountedComment, Any, Any]] = [OPINIONS]
