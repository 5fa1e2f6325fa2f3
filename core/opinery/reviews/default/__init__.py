"""The default method for reviews. docs/explanation/resources.md describes it."""
