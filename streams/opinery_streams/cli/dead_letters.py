"""`dead-letters`: the messages that could not be counted."""

import click
import msgspec

from opinery_streams.base.settings import Settings
from opinery_streams.cli import options
from opinery_streams.cli.output import Format, print_rows, say
from opinery_streams.cli.services import with_client
from opinery_streams.cli.waiting import WaitDisplay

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
    from opinery_streams.operations.dead_letters import DeadLetter

    limit = count or (_TABLE_ROWS if format_ == "table" else None)
    letters = with_client(settings, lambda client: client.dead_letters(limit))
    if format_ == "table":
        letters = [msgspec.structs.replace(each, key=_cut(each.key), value=_cut(each.value)) for each in letters]
    print_rows(DeadLetter, letters, format_)
    if not count and len(letters) == limit:
        say(f"These are the first {limit}: -n or --format jsonl shows more.")


@dead_letters.command()
@options.settings
def replay(settings: Settings) -> None:
    """Have the workers read the originals again, as after an upgrade that can read them.

    One that now counts does not overwrite a later edit or deletion.
    """
    done = with_client(settings, lambda client: client.replay_dead_letters(progress=WaitDisplay()))
    still_dead = done.read - done.mended
    gone = f" Kafka no longer holds {done.lost:,}." if done.lost else ""
    say(f"Read {done.read:,} again: {done.mended:,} now count, and {still_dead:,} are still dead letters.{gone}")


def _cut(text: str | None) -> str | None:
    return f"{text[:_TABLE_CHARACTERS]}…" if text and len(text) > _TABLE_CHARACTERS else text


COMMANDS = [dead_letters]
