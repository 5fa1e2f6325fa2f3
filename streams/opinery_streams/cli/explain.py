"""`explain`: one text, with what was found in it and why."""

import os
from pathlib import Path

import click
import msgspec

from opinery.errors import OpineryError
from opinery.events import MAX_TEXT_CHARACTERS
from opinery.resources.rules import Polarity, Usage
from opinery_streams.cli import options
from opinery_streams.cli.inputs import as_text, load_analyzer, read_text
from opinery_streams.cli.markup import Mark, marked_up
from opinery_streams.cli.options import ModelChoice
from opinery_streams.cli.output import Format, print_rows, say

_COLOURS: dict[Polarity, str] = {"praise": "green", "complaint": "red", "neutral": "cyan"}


class _Explained(msgspec.Struct):
    mark: int
    resource: str
    polarity: Polarity
    verb: str
    quantifier: str | None
    why: str | None


def _text(_: click.Context, __: click.Parameter, given: str) -> str:
    text = read_text(Path(given)) if given == "-" else as_text(os.fsencode(given), "the text")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise OpineryError(f"the text is longer than {MAX_TEXT_CHARACTERS:,} characters: give a part of it")
    return text


@click.group()
def explain() -> None:
    """Show what is found in one text, and why."""


@explain.command()
@click.argument("text", callback=_text)
@options.format_
@options.model
def review(text: str, format_: Format, choice: ModelChoice) -> None:
    """Mark where TEXT says that a resource is used or saved. With `-`, the text is standard input."""
    (findings,) = load_analyzer(choice).review_rules.read([text])
    if format_ != "table":
        print_rows(Usage, findings.usages, format_)
        return
    click.echo(marked_up(text, [Mark(usage.start, usage.end, _COLOURS[usage.polarity]) for usage in findings.usages]))
    if not findings.usages:
        say("Nothing here says that a resource is used or saved.")
        return
    click.echo()
    rows = (
        _Explained(number, usage.resource, usage.polarity, usage.verb, usage.quantifier, usage.reason)
        for number, usage in enumerate(findings.usages, 1)
    )
    print_rows(_Explained, rows, format_)


COMMANDS = [explain]
