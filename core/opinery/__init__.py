"""What reviews say that products use up, and what comments say of photos. No services needed."""

from typing import TYPE_CHECKING

from opinery.exports import lazy_exports

if TYPE_CHECKING:
    from opinery.api import (
        rank_photos,
        rank_products,
        rank_resources,
        read_comment,
        read_comments,
        read_review,
        read_reviews,
        show_photo,
        show_resource,
    )
    from opinery.errors import BadEvent, NotFound, OpineryError, ServiceError
    from opinery.frames import to_columns
    from opinery.photos.rules import CommentScores, Evidence
    from opinery.resources.report import ProductReport
    from opinery.resources.rules import Usage
    from opinery.rows import PhotoRow, ProductRow, ResourceRow, TrendRow

__all__ = [
    "BadEvent",
    "CommentScores",
    "Evidence",
    "NotFound",
    "OpineryError",
    "PhotoRow",
    "ProductReport",
    "ProductRow",
    "ResourceRow",
    "ServiceError",
    "TrendRow",
    "Usage",
    "rank_photos",
    "rank_products",
    "rank_resources",
    "read_comment",
    "read_comments",
    "read_review",
    "read_reviews",
    "show_photo",
    "show_resource",
    "to_columns",
]
__getattr__ = lazy_exports(
    __name__,
    {
        "api": "rank_photos rank_products rank_resources read_comment read_comments read_review read_reviews"
        " show_photo show_resource",
        "errors": "BadEvent NotFound OpineryError ServiceError",
        "frames": "to_columns",
        "photos.rules": "CommentScores Evidence",
        "resources.report": "ProductReport",
        "resources.rules": "Usage",
        "rows": "PhotoRow ProductRow ResourceRow TrendRow",
    },
)
