"""Result rows. They are the same from a file, from Redis and on the scores topic."""

from typing import Literal, TypeAlias, get_args

import msgspec

MILLION = 1_000_000  # sums are kept in millionths, so that their order can't change them
PhotoScore: TypeAlias = Literal["quality", "po", "gs"]
PHOTO_SCORES: tuple[PhotoScore, ...] = get_args(PhotoScore)
TermKindName: TypeAlias = Literal["resource", "aspect"]
Verdict: TypeAlias = Literal["better", "worse", "unclear"]


class PhotoRow(msgspec.Struct, gc=False):
    photo: str
    po: float
    gs: float
    quality: float
    comments: int  # how many count


class ResourceRow(msgspec.Struct, gc=False):
    domain: str
    term: str
    rank: int
    score: float
    mentions: int
    praise: int
    complaints: int


class AspectRow(msgspec.Struct, gc=False):
    domain: str
    aspect: str
    reviews: int  # that praise or blame it
    praise: int
    complaints: int
    stars: float | None  # what a complaint about it costs


class ProductRow(msgspec.Struct, gc=False):
    """`score` estimates praise less complaints as a share of reviews, and `low` to `high` is its 95% interval.

    `verdict` compares that with the domain's share. `typical` is the median of the `figures` that reviews state.
    """

    domain: str
    term: str
    product: str
    score: float
    reviews: int
    praise: int
    complaints: int
    low: float = -1.0
    high: float = 1.0
    verdict: Verdict = "unclear"
    typical: float | None = None
    unit: str | None = None
    figures: int = 0


class PeriodRow(msgspec.Struct, gc=False):
    """One period's totals, of a product or of a whole domain."""

    period: str
    reviews: int
    praise: int
    complaints: int


class TrendRow(msgspec.Struct, gc=False):
    """A product's row for one period, from its reviews of that period alone. `score` is the plain rate."""

    domain: str
    term: str
    product: str
    period: str
    score: float
    reviews: int
    praise: int
    complaints: int
    low: float = -1.0
    high: float = 1.0
    typical: float | None = None
    unit: str | None = None
    figures: int = 0
