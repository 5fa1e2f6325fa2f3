"""The default method for comments. docs/explanation/photos.md describes it."""
