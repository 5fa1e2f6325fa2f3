"""Errors whose message is written for the user."""


class OpineryError(Exception):
    """Something that the user can mend. The message is one line, and says how."""


class BadEvent(OpineryError):
    """An event breaks the contract. Trying again can't help, and its neighbours are not affected."""
