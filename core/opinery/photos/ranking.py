"""A photo's row, and the order of photos."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from opinery.base.rows import MILLION, PhotoRow, PhotoScore
from opinery.photos.totals import OpinionSums

if TYPE_CHECKING:
    from opinery.photos.pipeline import CommentPipeline


class PhotoScorer:
    """Makes rows with a model."""

    def __init__(self, rules: "CommentPipeline") -> None:
        self._rules = rules
        self._columns: int = rules.read([""]).sums.shape[1]

    def row(self, photo: str, total: OpinionSums) -> PhotoRow:
        # During and after a rescore, a total may have the last model's number of columns.
        stored = dict(enumerate((total.po, total.gs, *total.quality_sums)))
        sums = [stored.get(column, 0) for column in range(self._columns)]
        return photo_row(photo, total, self._rules.quality(total.comments, sums))


def photo_row(photo: str, total: OpinionSums, quality: float) -> PhotoRow:
    return PhotoRow(photo, total.po / MILLION, total.gs / MILLION, round(quality, 6), total.comments)


def rank_photos(rows: Iterable[PhotoRow], by: PhotoScore, *, worst: bool = False) -> list[PhotoRow]:
    """Ties go by name. Photos with no comment that counts come last."""
    direction = 1 if worst else -1
    return sorted(rows, key=lambda row: (not row.comments, direction * getattr(row, by), row.photo))
