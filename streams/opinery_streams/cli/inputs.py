"""Files and models as commands take them: with progress, and with every bad row reported."""

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from opinery.base.errors import BadEvent, OpineryError
from opinery.base.events import Comment, Event, Kind, Review
from opinery.model.folder import METHODS, Method, Model
from opinery_streams.cli.options import ModelChoice
from opinery_streams.cli.output import progress, say
from opinery_streams.files import STANDARD_INPUT, Layout, read_events, read_ratings
from opinery_streams.files.repeats import Repeats
from opinery_streams.files.table import Location

if TYPE_CHECKING:
    from opinery.analysis.analyzer import Analyzer
    from opinery.questions.findings import Origin


class Inputs:
    """Good rows are used. If there were bad ones, leaving the `with` block fails the command."""

    def __init__(self, layout: Layout, *kinds: Kind, remember: bool = False) -> None:
        layout.check(*kinds)
        self._layout = layout
        self._bad_rows = 0
        self._remember = remember
        self.originals: dict[str, Any] = {}  # with `remember`, the last review or comment with each id
        self.origins: dict[str, Origin] = {}  # and where it stands

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if self._bad_rows and not error_type:
            raise OpineryError(f"{self._bad_rows:,} bad {'row was' if self._bad_rows == 1 else 'rows were'} left out")

    def events(self, kind: Kind, paths: Sequence[Path]) -> Iterator[Event]:
        repeats = Repeats()
        for path in paths:
            yield from repeats.watch(self._read(kind, path))
        if summary := repeats.summary():
            say(summary)

    def reject_event(self, id_: str, error: BadEvent) -> None:
        self._reject(f"event {id_}", error)

    def _read(self, kind: Kind, path: Path) -> Iterator[Event]:
        size = None if path == STANDARD_INPUT else path.stat().st_size
        locations: deque[Location] = deque(maxlen=1)
        with progress(path.name, size, "B") as bar:
            for event in read_events(
                path,
                kind,
                self._layout,
                reject=lambda location, error: self._reject(f"{path}, {location}", error),
                note=lambda note: say(f"{path}: {note}"),
                on_bytes=lambda done: bar.update(done - bar.n),
                on_location=locations.append,
            ):
                if self._remember and isinstance(event, Review | Comment):
                    self.originals[event.id], self.origins[event.id] = event, (str(path), locations[0])
                yield event

    def _reject(self, where: str, error: BadEvent) -> None:
        self._bad_rows += 1
        say(f"{where}: {error}")


def ratings_in(path: Path) -> dict[str, float]:
    return read_ratings(path, lambda note: say(f"{path}: {note}"))


def read_text(path: Path) -> str:
    if path == STANDARD_INPUT:
        return as_text(sys.stdin.buffer.read(), "standard input")
    return as_text(path.read_bytes(), str(path))


def as_text(content: bytes, source: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise OpineryError(f"{source} is not UTF-8: convert it to that encoding") from None


def load_analyzer(choice: ModelChoice) -> "Analyzer":
    from opinery_streams.operations.analyzers import ready_analyzer

    return ready_analyzer(choice.load(), say)


def each_method(folder: Path | None, tagger: str | None) -> dict[Method, Model]:
    """The shipped models, with the one in the folder in the place of its method's."""
    models = {method: Model.shipped(method) for method in METHODS}
    if folder:
        own = Model.load(folder)
        models[own.settings.method] = own
    return {method: model.with_settings(tagger=tagger or model.settings.tagger) for method, model in models.items()}
