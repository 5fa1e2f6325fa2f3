"""Errors whose message is written for the user."""

from collections.abc import Sequence


class OpineryError(Exception):
    """Something that the user can mend. The message is one line, and says how."""


class BadEvent(OpineryError):
    """An event breaks the contract. Trying again can't help, and its neighbours are not affected."""


class NotFound(OpineryError):
    """No event names the photo, domain or resource that was asked for."""


class ServiceError(OpineryError):
    """Kafka or Redis can't be reached, or refuses."""


class AnalysisFailed(Exception):
    """A fault of Opinery's or the model's, which its cause's traceback locates. No event is to blame."""


def require_one_of(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise OpineryError(f"{name} must be one of {', '.join(choices)}")
