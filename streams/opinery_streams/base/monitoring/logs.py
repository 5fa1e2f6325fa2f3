"""A worker's log, as text or JSON. It holds no text from events."""

import logging
import traceback
from datetime import UTC, datetime

import msgspec


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        entry = {"time": time, "level": record.levelname, "logger": record.name, "message": record.getMessage()}
        if record.exc_info and (error := record.exc_info[1]):
            entry["error"] = _trace(error)
            entry["message"] = entry["message"].replace(repr(error), type(error).__name__)
        if self._as_json:
            return msgspec.json.encode(entry).decode()
        return f"{time} {record.levelname} {entry['message']}\n{entry.get('error', '')}".rstrip()


def _trace(error: BaseException) -> str:
    """Where it and its causes were raised, and not what they say: that could quote an event."""
    cause = f"{_trace(error.__cause__)}\nwhich caused\n" if error.__cause__ else ""
    return cause + "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__


def start_logging(*, as_json: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json))
    logging.basicConfig(handlers=[handler], level=logging.ERROR)
    logging.captureWarnings(True)
    logging.getLogger("opinery_streams").setLevel(logging.INFO)
    logging.getLogger("opinery_streams.agents.consumer").setLevel(logging.WARNING)  # Faust logs under our classes
    logging.getLogger("opinery_streams.agents.app").setLevel(logging.WARNING)
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)  # it logs each retry; we log what it gives up on
