"""Applies a model to events, one batch or a whole run of them."""
