"""The default method for comments. docs/photos.md describes it."""
