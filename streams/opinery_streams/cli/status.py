"""`status` and `watch`: commands that look at a running deployment."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

import click
import msgspec

from opinery.base.errors import OpineryError
from opinery_streams.base.settings import Settings
from opinery_streams.base.updates import PhotoUpdate, Update
from opinery_streams.cli import options
from opinery_streams.cli.output import (
    Format,
    print_csv,
    print_json_lines,
    print_rows,
    printable,
    say,
)
from opinery_streams.cli.services import with_client, with_kafka
from opinery_streams.cli.waiting import WaitDisplay

if TYPE_CHECKING:
    from opinery_streams.client import AsyncClient
    from opinery_streams.client.orders import KafkaClient

_WATCH_COLUMNS = "type", "version", "name", "po", "gs", "quality", "comments", "deleted", "terms"
_WATCHED_TERMS = 10


@click.command()
@click.option("--wait", is_flag=True, help="First wait until all that is published shows in the results.")
@click.option("--timeout", type=click.FloatRange(0), metavar="SECONDS", help="Fail if --wait takes longer.")
@options.format_
@options.settings
def status(wait: bool, timeout: float | None, format_: Format, settings: Settings) -> None:
    """Lag, workers, dead letters and the model."""
    from opinery_streams.operations.status import Status

    async def work(client: "AsyncClient") -> tuple[Status, bool]:
        found = await client.status()  # a wait would sit out some failures that this reports
        if not wait:
            return found, False
        timed_out = not await client.wait(timeout, progress=WaitDisplay())
        return await client.status(), timed_out

    found, timed_out = with_client(settings, work)
    if format_ == "table":
        for name, value in msgspec.structs.asdict(found).items():
            for line in value if isinstance(value, list) else [value]:
                click.echo(f"{name.replace('_', ' '):18}{printable(_in_words(line))}")
    else:
        print_rows(Status, [found], format_)
    if timed_out:
        raise OpineryError(f"the deployment did not catch up in {timeout:g} seconds")


def _in_words(value: object) -> str:
    if not isinstance(value, msgspec.Struct):
        return "-" if value is None else str(value)
    shares = msgspec.structs.asdict(value)
    start = f"{shares.pop('topic')}: {shares.pop('events'):,} events, with "
    end = f"; {moved:,} moved their id" if (moved := shares.pop("moved")) else ""
    return start + ", ".join(f"{field} {share:.0%}" for field, share in shares.items() if share is not None) + end


@click.command()
@click.option("--from-start", is_flag=True, help="Begin with what the scores topic already holds.")
@options.format_
@options.settings
def watch(from_start: bool, format_: Format, settings: Settings) -> None:
    """Print score updates until interrupted."""

    async def work(client: "KafkaClient") -> None:
        batches = await client.subscribe_to_batches(from_start=from_start)
        say(f"Watching {settings.topic('scores')}. Ctrl-C stops.")
        if format_ == "csv":
            print_csv([_WATCH_COLUMNS])
        async for updates in batches:
            _print_updates(updates, format_)

    with suppress(KeyboardInterrupt):
        with_kafka(settings, work)


def _print_updates(updates: Iterable[Update], format_: Format) -> None:
    if format_ == "jsonl":
        print_json_lines(updates)
    elif format_ == "csv":
        print_csv(map(_cells, updates))
    else:
        for update in updates:
            click.echo(_line(update))


def _cells(update: Update) -> list[object]:
    if isinstance(update, PhotoUpdate):
        version, photo, *scores = msgspec.structs.astuple(update)
        return ["photo", version, printable(photo), *scores, ""]
    terms = ", ".join(row.term for row in update.terms[:_WATCHED_TERMS])
    return ["resources", update.version, printable(update.domain), "", "", "", "", "", printable(terms)]


def _line(update: Update) -> str:
    kind, _, name, po, gs, quality, comments, deleted, terms = _cells(update)
    if kind == "resources":
        return f"resources  {name}  {terms}"
    scores = "deleted" if deleted else f"quality {quality:.2f}  po {po:+.2f}  gs {gs:+.2f}  comments {comments}"
    return f"photo      {name}  {scores}"


COMMANDS = [status, watch]
