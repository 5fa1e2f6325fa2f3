"""`quality`: how people would rate a photo, from sums over its comments."""

from opinery.photos.quality.score import Quality

__all__ = ["Quality"]
