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
    progress,
    say,
)
from opinery_streams.cli.services import ask, run

if TYPE_CHECKING:
    from opinery_streams.kafka.cluster import Cluster
    from opinery_streams.store.connection import Store

_WATCH_COLUMNS = "type", "version", "name", "po", "gs", "quality", "comments", "deleted", "terms"
_WATCHED_TERMS = 10
_WORKER_CHECK_SECONDS = 1


@click.command()
@click.option("--wait", is_flag=True, help="First wait until all that is published shows in the results.")
@click.option("--timeout", type=click.FloatRange(0), metavar="SECONDS", help="Fail if --wait takes longer.")
@options.format_
@options.settings
def status(wait: bool, timeout: float | None, format_: Format, settings: Settings) -> None:
    """Lag, workers, dead letters and the model."""
    import asyncio

    from opinery_streams.kafka.cluster import Cluster
    from opinery_streams.operations.status import Status, read_status
    from opinery_streams.store.connection import Store

    async def work(store: Store) -> tuple[Status, bool]:
        async with Cluster(settings) as cluster:
            found = await read_status(cluster, store)
            if not wait:
                return found, False
            try:
                async with asyncio.timeout(timeout) as limit:
                    await wait_with_progress(cluster, store)
            except TimeoutError:
                if not limit.expired():
                    raise
            return await read_status(cluster, store), limit.expired()

    found, timed_out = ask(settings, work)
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


async def wait_with_progress(cluster: "Cluster", store: "Store", *, worker_is_starting: bool = False) -> None:
    """Until the deployment has caught up. It says so whenever no worker is left to do that."""
    import asyncio

    from opinery_streams.operations.status import wait_until_settled

    with progress("Applying", None, " events") as bar:

        def show(lag: int) -> None:
            bar.total = max(bar.total or 0, lag)
            bar.update(bar.total - lag - bar.n)

        reporting = asyncio.create_task(_report_workers(store, worker_is_starting))
        try:
            await wait_until_settled(cluster, store, show)
        finally:
            reporting.cancel()
            await asyncio.wait([reporting])


async def _report_workers(store: "Store", worker_is_starting: bool) -> None:
    import asyncio

    from opinery_streams.base.outages import through_outages
    from opinery_streams.store.workers import live_workers

    async def until(has_worker: bool) -> None:
        while bool(await through_outages("status", lambda: live_workers(store))) != has_worker:
            await asyncio.sleep(_WORKER_CHECK_SECONDS)

    if worker_is_starting:
        await until(has_worker=True)
    while True:
        await until(has_worker=False)
        say("No worker is running; waiting for one.")
        await until(has_worker=True)
        say("A worker is running.")


@click.command()
@click.option("--from-start", is_flag=True, help="Begin with what the scores topic already holds.")
@options.format_
@options.settings
def watch(from_start: bool, format_: Format, settings: Settings) -> None:
    """Print score updates until interrupted."""
    from opinery_streams.kafka.cluster import Cluster
    from opinery_streams.kafka.subscribing import subscribe

    async def work() -> None:
        async with Cluster(settings) as cluster:
            batches = await subscribe(cluster, from_start=from_start)
            say(f"Watching {settings.topic('scores')}. Ctrl-C stops.")
            if format_ == "csv":
                print_csv([_WATCH_COLUMNS])
            async for updates in batches:
                _print_updates(updates, format_)

    with suppress(KeyboardInterrupt):
        run(settings, work())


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
