"""`show`: one row, with the words behind it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import fields, replace
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
import msgspec

from opinery.base.rows import TermKindName
from opinery_streams.base.settings import Settings
from opinery_streams.cli import options
from opinery_streams.cli.inputs import Inputs, load_analyzer
from opinery_streams.cli.markup import Mark, marked_up
from opinery_streams.cli.options import ModelChoice
from opinery_streams.cli.output import Format, print_json_lines, print_rows, printable, say
from opinery_streams.cli.product_table import explain_products, print_products
from opinery_streams.cli.services import run
from opinery_streams.files import Layout

if TYPE_CHECKING:
    from opinery.questions.evidence import PhotoEvidence, Remark, ResourceEvidence, ShownComment
    from opinery_streams.client import AsyncClient

Result = TypeVar("Result")
_TABLE_COMMENTS = 20
_TABLE_ROWS = 12
_TERM_HELP = """praise and complaints by product, and the latest sentences of each kind.

Terms with commas between them count as one."""


class _Sentence(msgspec.Struct):
    polarity: str
    id: str
    product: str | None
    date: str | None
    sentence: str


def _from_files_or_deployment(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets `files`, which is empty if it is to ask the deployment."""

    @click.option("--file", "files", type=options.FILE, multiple=True, help="Read these files, with no services.")
    @click.argument("more_files", metavar="[--file FILE...]", type=options.FILE, nargs=-1)
    @options.layout
    @options.model
    @options.settings
    @wraps(command)
    def choose(files: tuple[Path, ...], more_files: tuple[Path, ...], **given: Any) -> None:
        paths = [*files, *more_files]
        unused = fields(Settings) if paths else fields(Layout) + fields(ModelChoice)
        if flags := options.typed(*(field.name for field in unused)):
            raise click.UsageError(f"{flags[0]} has no use {'with' if paths else 'without'} --file")
        command(files=paths, **given)

    return choose


@click.group()
def show() -> None:
    """Show one row with the words behind it, from a deployment or from files."""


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
@_from_files_or_deployment
def photo(
    photo: str,
    count: int | None,
    format_: Format,
    files: list[Path],
    layout: Layout,
    choice: ModelChoice,
    settings: Settings,
) -> None:
    """A photo's rank, its PO by feature, and its comments with the scoring words marked."""
    limit = max(count or 0, 1000)
    if not files:
        _print_photo(_ask(settings, lambda client: client.show_photo(photo, limit)), count, format_)
        return
    from opinery.questions.memory import MemoryTotals
    from opinery.questions.showing import ShowPhoto

    with Inputs(layout, "comments") as inputs:
        analyzer, events = load_analyzer(choice), inputs.events("comments", files)
        totals = MemoryTotals.of_comments(analyzer, events, inputs.reject_event, photo=photo)
        _print_photo(totals.ask(ShowPhoto(photo, limit)), count, format_)


def _print_photo(found: "PhotoEvidence", count: int | None, format_: Format) -> None:
    from opinery.questions.evidence import FeatureRow, ShownComment

    row, read = found.row, len(found.comments)
    if read < row.comments:
        say(f"The features and comments are those of {read:,} of its {row.comments:,} comments.")
    found.comments = found.comments[: count or (_TABLE_COMMENTS if format_ == "table" else None)]
    if format_ == "jsonl":
        print_json_lines([found])
    elif format_ == "csv":
        print_rows(ShownComment, found.comments, format_)
    else:
        rank = f"rank {found.rank:,} of {found.ranked_photos:,}" if found.rank else "not ranked"
        click.secho(f"{printable(row.photo)}: {rank}", bold=True)
        click.echo(f"quality {row.quality:.2f}  po {row.po:+.2f}  gs {row.gs:+.2f}  comments {row.comments:,}")
        if found.features:
            click.echo()
            named = [msgspec.structs.replace(each, feature=each.feature or "(in general)") for each in found.features]
            print_rows(FeatureRow, named[:_TABLE_ROWS], format_)
        for comment in found.comments:
            _print_comment(comment)


def _term_command(kind: TermKindName) -> None:
    @show.command(kind, help=f"The {kind}'s {_TERM_HELP}")
    @click.argument("domain")
    @click.argument("term")
    @click.option("--product", help="Only this product.")
    @click.option("-n", "count", type=click.IntRange(1), default=5, show_default=True, help="Sentences of each kind.")
    @options.format_
    @_from_files_or_deployment
    def command(**given: Any) -> None:
        _show_term(kind, **given)


_term_command("resource")
_term_command("aspect")


def _show_term(
    kind: TermKindName,
    domain: str,
    term: str,
    product: str | None,
    count: int,
    format_: Format,
    files: list[Path],
    layout: Layout,
    choice: ModelChoice,
    settings: Settings,
) -> None:
    if not files:

        def question(client: "AsyncClient") -> Awaitable["ResourceEvidence"]:
            show_term = client.show_aspect if kind == "aspect" else client.show_resource
            return show_term(domain, term, count, product=product)

        _print_resource(_ask(settings, question), format_)
        return
    from opinery.questions.memory import MemoryTotals
    from opinery.questions.showing import LatestSentences, ShowResource
    from opinery.reviews.totals import term_kind

    sentences = LatestSentences(domain, term, count, product, kind=term_kind(kind))
    with Inputs(replace(layout, fallbacks={"domain": sentences.domain}), "reviews") as inputs:
        analyzer, events = load_analyzer(choice), inputs.events("reviews", files)
        totals = MemoryTotals.of_domain(analyzer, events, sentences.domain, inputs.reject_event)
        _print_resource(totals.ask(ShowResource(sentences)), format_)


def _print_resource(found: "ResourceEvidence", format_: Format) -> None:
    for note in found.notes:
        say(note)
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
            print_products(found.products[:_TABLE_ROWS])
            explain_products(found.products[:_TABLE_ROWS])
        if len(found.products) > _TABLE_ROWS:
            say(f"These are the worst of {len(found.products):,} products: `--format jsonl` shows all.")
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
