"""`quality`: how people would rate a photo, from sums over its comments."""
