"""`show`: one row, with the words behind it."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

import click
import msgspec

from opinery.rows import ProductRow
from opinery_streams.cli import options
from opinery_streams.cli.markup import Mark, marked_up
from opinery_streams.cli.output import Format, print_json_lines, print_rows, printable, say
from opinery_streams.cli.services import run
from opinery_streams.settings import Settings

if TYPE_CHECKING:
    from opinery.evidence import Remark, ShownComment
    from opinery_streams.client import AsyncClient

Result = TypeVar("Result")
_TABLE_COMMENTS = 20
_TABLE_ROWS = 12


class _Sentence(msgspec.Struct):
    polarity: str
    id: str
    product: str | None
    date: str | None
    sentence: str


@click.group()
def show() -> None:
    """Show one row with the words behind it, which are read from Kafka."""


@show.command()
@click.argument("photo")
@click.option(
    "-n",
    "count",
    type=click.IntRange(1),
    metavar="N",
    help=f"Comments to show.  [default: {_TABLE_COMMENTS} in a table]",
)
@options.format_
@options.settings
def photo(photo: str, count: int | None, format_: Format, settings: Settings) -> None:
    """A photo's rank, its PO by feature, and its comments with the scoring words marked."""
    from opinery.evidence import FeatureRow, ShownComment

    found = _ask(settings, lambda client: client.show_photo(photo, max(count or 0, 1000)))
    row, read = found.row, len(found.comments)
    if read < row.comments:
        say(f"The features and comments are those of {read:,} of its {row.comments:,} comments.")
    found.comments = found.comments[: count or (_TABLE_COMMENTS if format_ == "table" else None)]
    if format_ == "jsonl":
        print_json_lines([found])
    elif format_ == "csv":
        print_rows(ShownComment, found.comments, format_)
    else:
        place = f"rank {found.rank:,} of {found.ranked_photos:,}" if found.rank else "not ranked"
        click.secho(f"{printable(row.photo)}: {place}", bold=True)
        click.echo(f"quality {row.quality:.2f}  po {row.po:+.2f}  gs {row.gs:+.2f}  comments {row.comments:,}")
        if found.features:
            click.echo()
            named = [msgspec.structs.replace(each, feature=each.feature or "(in general)") for each in found.features]
            print_rows(FeatureRow, named[:_TABLE_ROWS], format_)
        for comment in found.comments:
            _print_comment(comment)


@show.command()
@click.argument("domain")
@click.argument("term")
@click.option("--product", help="Only this product.")
@click.option("-n", "count", type=click.IntRange(1), default=5, show_default=True, help="Sentences of each kind.")
@options.format_
@options.settings
def resource(domain: str, term: str, product: str | None, count: int, format_: Format, settings: Settings) -> None:
    """A resource's praise and complaints by product, and the latest sentences of each kind."""
    found = _ask(settings, lambda client: client.show_resource(domain, term, count, product=product))
    if format_ == "jsonl":
        print_json_lines([found])
    elif format_ == "csv":
        kinds = {"complaint": found.complaints, "praise": found.praise}
        rows = [
            _Sentence(kind, each.id, each.product, _day(each.time), each.sentence)
            for kind, remarks in kinds.items()
            for each in remarks
        ]
        print_rows(_Sentence, rows, format_)
    else:
        click.secho(printable(f"{found.term} in {found.domain}"), bold=True)
        if found.products:
            click.echo()
            print_rows(ProductRow, found.products[:_TABLE_ROWS], format_)
        if len(found.products) > _TABLE_ROWS:
            say(f"These are the worst of {len(found.products):,} products: `opinery top products` shows all.")
        _print_remarks("complaints", found.complaints, "red")
        _print_remarks("praise", found.praise, "green")


def _ask(settings: Settings, question: Callable[["AsyncClient"], Awaitable[Result]]) -> Result:
    from opinery_streams.client import AsyncClient

    async def work() -> Result:
        async with AsyncClient(settings) as client:
            return await question(client)

    return run(settings, work())


def _day(time: datetime | None) -> str | None:
    return time.date().isoformat() if time else None


def _print_comment(comment: "ShownComment") -> None:
    origin = "  ".join(filter(None, [comment.id, comment.author, _day(comment.time)]))
    click.secho(f"\n{printable(origin)}  po {comment.po:+.2f}  gs {comment.gs:+.2f}", dim=True)
    marks = [
        Mark(word.start, word.end, "green" if word.weight > 0 else "red", f"{word.axis} {word.weight:+.1f}")
        for word in comment.evidence
    ]
    click.echo(marked_up(comment.text, marks))


def _print_remarks(title: str, remarks: Sequence["Remark"], colour: str) -> None:
    click.secho(f"\nLatest {title}" if remarks else f"\nNo {title}", bold=True)
    for remark in remarks:
        origin = "  ".join(filter(None, [_day(remark.time), remark.product]))
        sentence = marked_up(remark.sentence, [Mark(remark.start, remark.end, colour, "")])
        click.echo(f"{click.style(printable(origin), dim=True)}  {sentence}" if origin else sentence)


COMMANDS = [show]
