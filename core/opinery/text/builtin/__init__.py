"""The tagger that ships in the package, distilled from spaCy's."""
