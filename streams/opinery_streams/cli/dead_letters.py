"""`dead-letters`: the messages that could not be counted."""

from typing import TYPE_CHECKING

import click
import msgspec

from opinery_streams.base.settings import Settings
from opinery_streams.cli import options
from opinery_streams.cli.output import Format, print_rows, say
from opinery_streams.cli.services import ask
from opinery_streams.cli.status import wait_with_progress

if TYPE_CHECKING:
    from opinery_streams.store.connection import Store

_TABLE_ROWS = 100
_TABLE_CHARACTERS = 60


@click.group("dead-letters")
def dead_letters() -> None:
    """Messages that could not be counted."""


@dead_letters.command("list")
@click.option(
    "-n", "count", type=click.IntRange(1), metavar="N", help=f"Rows to show.  [default: {_TABLE_ROWS} in a table]"
)
@options.format_
@options.settings
def list_(count: int | None, format_: Format, settings: Settings) -> None:
    """Show them, oldest first, each with its cause."""
    from contextlib import aclosing

    from opinery_streams.kafka.cluster import Cluster
    from opinery_streams.operations.dead_letters import DeadLetter, list_dead_letters
    from opinery_streams.operations.status import require_topics

    limit = count or (_TABLE_ROWS if format_ == "table" else None)

    async def work(store: "Store") -> list[DeadLetter]:
        letters = []
        async with Cluster(settings) as cluster, aclosing(list_dead_letters(cluster, store)) as found:
            await require_topics(cluster)
            async for letter in found:
                if format_ == "table":
                    letter = msgspec.structs.replace(letter, key=_cut(letter.key), value=_cut(letter.value))
                letters.append(letter)
                if len(letters) == limit:
                    break
        return letters

    letters = ask(settings, work)
    print_rows(DeadLetter, letters, format_)
    if not count and len(letters) == limit:
        say(f"These are the first {limit}: -n or --format jsonl shows more.")


@dead_letters.command()
@options.settings
def replay(settings: Settings) -> None:
    """Have the workers read the originals again, as after an upgrade that can read them.

    One that now counts does not overwrite a later edit or deletion.
    """
    from opinery_streams.kafka.cluster import Cluster
    from opinery_streams.operations import dead_letters
    from opinery_streams.operations.status import require_topics

    async def work(store: "Store") -> str:
        async with Cluster(settings) as cluster:
            await require_topics(cluster)
            before = await dead_letters.dead_places(store)
            if held := await dead_letters.replay(cluster, store):
                await wait_with_progress(cluster, store)
            mended = len(before - await dead_letters.dead_places(store))
            gone = f" Kafka no longer holds {len(before) - held:,}." if held < len(before) else ""
            return f"Read {held:,} again: {mended:,} now count, and {held - mended:,} are still dead letters.{gone}"

    say(ask(settings, work))


def _cut(text: str | None) -> str | None:
    return f"{text[:_TABLE_CHARACTERS]}…" if text and len(text) > _TABLE_CHARACTERS else text


COMMANDS = [dead_letters]
