"""`publish`, `delete`, `hide` and `unhide`: commands that send events."""

from collections.abc import Iterable
from pathlib import Path

import click

from opinery.base.events import Event, Kind
from opinery_streams.base.settings import Settings
from opinery_streams.cli import options
from opinery_streams.cli.inputs import Inputs
from opinery_streams.cli.output import say
from opinery_streams.cli.services import with_client, with_kafka
from opinery_streams.files import Layout

_photos = click.argument("photos", metavar="PHOTO...", nargs=-1, required=True)


@click.command()
@options.kind
@click.argument("files", metavar="FILE...", type=options.FILE, nargs=-1, required=True)
@options.layout
@options.settings
def publish(kind: Kind, files: list[Path], layout: Layout, settings: Settings) -> None:
    """Send files, or - for standard input. It returns once Kafka has acknowledged every row."""
    with Inputs(layout, kind) as inputs:
        send(settings, kind, inputs.events(kind, files))


@click.command()
@options.kind
@click.argument("ids", metavar="ID...", nargs=-1)
@click.option("--author", help="Delete all of this author's comments.")
@options.settings
def delete(kind: Kind, ids: list[str], author: str | None, settings: Settings) -> None:
    """Take events out of all results."""
    if bool(ids) == bool(author):
        raise click.UsageError("give the ids to delete, or --author for comments")
    if author and kind != "comments":
        raise click.UsageError("only comments have an author")
    if author:
        say(f"Deleted {with_client(settings, lambda client: client.delete_author(author)):,} comments.")
    else:
        with_kafka(settings, lambda client: client.delete(kind, *ids))
        _say_published(settings, kind, len(ids), "deletions")


@click.command()
@_photos
@options.settings
def hide(photos: list[str], settings: Settings) -> None:
    """Take photos out of all results, whatever comments come later."""
    with_kafka(settings, lambda client: client.hide(*photos))
    _say_published(settings, "comments", len(photos), "orders to hide")


@click.command()
@_photos
@options.settings
def unhide(photos: list[str], settings: Settings) -> None:
    """Put hidden photos back."""
    with_kafka(settings, lambda client: client.unhide(*photos))
    _say_published(settings, "comments", len(photos), "orders to show")


def send(settings: Settings, kind: Kind, events: Iterable[Event]) -> None:
    _say_published(settings, kind, with_kafka(settings, lambda client: client.publish_events(kind, events)), kind)


def _say_published(settings: Settings, kind: Kind, count: int, what: str) -> None:
    say(f"Published {count:,} {what} to {settings.topic(kind)}.")


COMMANDS = [publish, delete, hide, unhide]
