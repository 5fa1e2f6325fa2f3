"""The default method for reviews. docs/resources.md describes it."""
