"""The figures that reviewers state, such as "24 mpg" or "two days on a charge"."""
