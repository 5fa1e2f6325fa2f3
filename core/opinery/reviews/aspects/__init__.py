"""Opinions of a product's aspects: where they are, and what they are called."""
