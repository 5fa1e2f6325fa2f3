"""Model folders: their format, the shipped ones, and fitting."""
