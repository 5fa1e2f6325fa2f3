"""What reviews say that products use up, and what comments say of photos. No services needed."""

from typing import TYPE_CHECKING

from opinery.base.exports import lazy_exports

if TYPE_CHECKING:
    from opinery.api import (
        periods,
        rank_aspects,
        rank_photos,
        rank_products,
        rank_resources,
        read_aspects,
        read_comment,
        read_comments,
        read_many_aspects,
        read_review,
        read_reviews,
        show_aspect,
        show_photo,
        show_resource,
    )
    from opinery.base.errors import BadEvent, NotFound, OpineryError, ServiceError
    from opinery.base.frames import to_columns
    from opinery.base.rows import AspectRow, PhotoRow, ProductRow, ResourceRow, TrendRow
    from opinery.photos.rules import CommentScores, Evidence
    from opinery.questions.products import ProductReport
    from opinery.reviews.rules import Aspect, Figure, Usage

__all__ = [
    "Aspect",
    "AspectRow",
    "BadEvent",
    "CommentScores",
    "Evidence",
    "Figure",
    "NotFound",
    "OpineryError",
    "PhotoRow",
    "ProductReport",
    "ProductRow",
    "ResourceRow",
    "ServiceError",
    "TrendRow",
    "Usage",
    "periods",
    "rank_aspects",
    "rank_photos",
    "rank_products",
    "rank_resources",
    "read_aspects",
    "read_comment",
    "read_comments",
    "read_many_aspects",
    "read_review",
    "read_reviews",
    "show_aspect",
    "show_photo",
    "show_resource",
    "to_columns",
]
__getattr__ = lazy_exports(
    __name__,
    {
        "api": "periods rank_photos rank_products rank_resources read_comment read_comments read_review read_reviews"
        " rank_aspects read_aspects read_many_aspects show_aspect show_photo show_resource",
        "base.errors": "BadEvent NotFound OpineryError ServiceError",
        "base.frames": "to_columns",
        "photos.rules": "CommentScores Evidence",
        "questions.products": "ProductReport",
        "reviews.rules": "Aspect Figure Usage",
        "base.rows": "AspectRow PhotoRow ProductRow ResourceRow TrendRow",
    },
)
