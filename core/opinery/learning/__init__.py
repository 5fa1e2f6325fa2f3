"""Fits models, and measures them."""
