"""`publish`, `delete`, `hide` and `unhide`: commands that send events."""

from collections.abc import Iterable
from pathlib import Path

import click
import msgspec

from opinery.base.events import Event, Kind, decode
from opinery_streams.base.settings import Settings
from opinery_streams.cli import options
from opinery_streams.cli.inputs import Inputs
from opinery_streams.cli.output import say
from opinery_streams.cli.services import ask, run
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
        say(f"Deleted {_delete_author(settings, author):,} comments.")
    else:
        send(settings, kind, _checked(kind, [{"id": id_, "deleted": True} for id_ in ids]), "deletions")


@click.command()
@_photos
@options.settings
def hide(photos: list[str], settings: Settings) -> None:
    """Take photos out of all results, whatever comments come later."""
    send(
        settings,
        "comments",
        _checked("comments", [{"hide_photo": photo} for photo in photos]),
        "orders to hide",
    )


@click.command()
@_photos
@options.settings
def unhide(photos: list[str], settings: Settings) -> None:
    """Put hidden photos back."""
    send(
        settings,
        "comments",
        _checked("comments", [{"show_photo": photo} for photo in photos]),
        "orders to show",
    )


def send(settings: Settings, kind: Kind, events: Iterable[Event], what: str | None = None) -> None:
    from opinery_streams.kafka.cluster import Cluster
    from opinery_streams.kafka.topics import ensure_topics
    from opinery_streams.operations import publishing

    async def work() -> int:
        async with Cluster(settings) as cluster:
            await ensure_topics(cluster)
            async with cluster.producer() as producer:
                return await publishing.publish(cluster, producer, kind, events)

    say(f"Published {run(settings, work()):,} {what or kind} to {settings.topic(kind)}.")


def _checked(kind: Kind, messages: Iterable[object]) -> list[Event]:
    return [decode(kind, msgspec.json.encode(message)) for message in messages]


def _delete_author(settings: Settings, author: str) -> int:
    from opinery_streams.kafka.cluster import Cluster
    from opinery_streams.operations.publishing import delete_author
    from opinery_streams.operations.status import require_topics
    from opinery_streams.store.connection import Store

    async def work(store: Store) -> int:
        async with Cluster(settings) as cluster:
            await require_topics(cluster)
            return await delete_author(cluster, store, author)

    return ask(settings, work)


COMMANDS = [publish, delete, hide, unhide]
