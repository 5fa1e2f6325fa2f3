"""`explain`: one text, with what was found in it and why."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import msgspec

from opinery.base.errors import OpineryError
from opinery.base.events import MAX_TEXT_CHARACTERS
from opinery.photos.lexicon import sign
from opinery.photos.rules import Axis, Evidence
from opinery.reviews.rules import Aspect, Polarity, Usage
from opinery_streams.cli import options
from opinery_streams.cli.inputs import as_text, load_analyzer, read_text
from opinery_streams.cli.markup import Mark, marked_up
from opinery_streams.cli.options import ModelChoice
from opinery_streams.cli.output import Format, print_rows, say

_COLOURS: dict[Polarity, str] = {"praise": "green", "complaint": "red", "neutral": "cyan"}
_WEIGHT_COLOURS = {1: _COLOURS["praise"], -1: _COLOURS["complaint"], 0: _COLOURS["neutral"]}


class _Usage(msgspec.Struct):
    mark: int
    resource: str
    polarity: Polarity
    verb: str
    quantifier: str | None
    why: str | None


class _UsageWithFigure(_Usage):
    figure: str


class _Aspect(msgspec.Struct):
    mark: int
    aspect: str
    polarity: Polarity
    implied: bool


class _Word(msgspec.Struct):
    mark: int
    word: str
    axis: Axis
    target: str | None
    weight: float
    negated: bool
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
@click.option("--domain", default="", help="The kind of product, which decides what its aspects are called.")
@click.option("--aspects", "only_aspects", is_flag=True, help="List the aspects alone, in any format.")
@options.format_
@options.model
def review(text: str, domain: str, only_aspects: bool, format_: Format, choice: ModelChoice) -> None:
    """Mark where TEXT says that a resource is used or saved, and the aspects that it judges.

    With `-`, the text is standard input. Formats other than the table list the usages, or with --aspects the aspects.
    """
    (findings,) = load_analyzer(choice).review_rules.read([text], [domain])
    usages, aspects = [] if only_aspects else findings.usages, findings.aspects
    if format_ == "table":
        aspects = [it for it in aspects if not any(usage.start <= it.start < usage.end for usage in usages)]
        if usages or not aspects:
            _print_marked(text, list(zip(map(_mark, usages), _usage_rows(usages), strict=True)))
        if usages and aspects:
            click.echo()
        if aspects:
            _print_marked(
                text,
                [
                    (_mark(it), _Aspect(number, it.aspect, it.polarity, it.implied))
                    for number, it in enumerate(aspects, 1)
                ],
            )
    elif only_aspects:
        print_rows(Aspect, aspects, format_)
    else:
        print_rows(Usage, usages, format_)
    if only_aspects and not aspects:
        say("Nothing here judges an aspect.")
    elif not only_aspects and not usages:
        say("Nothing here says that a resource is used or saved.")


def _mark(found: Usage | Aspect) -> Mark:
    return Mark(found.start, found.end, _COLOURS[found.polarity])


def _usage_rows(usages: Sequence[Usage]) -> Iterator[_Usage]:
    """They have a column for figures only if the text states one."""
    has_figures = any(usage.figure for usage in usages)
    for number, usage in enumerate(usages, 1):
        cells = number, usage.resource, usage.polarity, usage.verb, usage.quantifier, usage.reason
        yield _UsageWithFigure(*cells, str(usage.figure or "")) if has_figures else _Usage(*cells)


@explain.command()
@click.argument("text", callback=_text)
@options.format_
@options.model
def comment(text: str, format_: Format, choice: ModelChoice) -> None:
    """Mark the words of TEXT that judge the photograph (po) or its subject (gs). With `-`, it is standard input."""
    (scores,) = load_analyzer(choice).comment_scores([text])
    evidence = scores.evidence
    totals = f"po {scores.po:+.4f}  gs {scores.gs:+.4f}  quality {scores.quality:.4f} (as a photo's only comment)"
    verdict = f"Skipped: {scores.skipped}." if scores.skipped else totals
    if format_ == "table":
        found = [
            (
                Mark(word.start, word.end, _WEIGHT_COLOURS[sign(word.weight)]),
                _Word(number, word.word, word.axis, word.target, word.weight, word.negated, word.reason),
            )
            for number, word in enumerate(evidence, 1)
        ]
        _print_marked(text, found)
        click.echo(f"\n{verdict}")
    else:
        print_rows(Evidence, evidence, format_)
        say(verdict)


def _print_marked(text: str, found: Sequence[tuple[Mark, msgspec.Struct]]) -> None:
    """The text with its marks, then a row for each."""
    click.echo(marked_up(text, [mark for mark, _ in found]))
    if rows := [row for _, row in found]:
        click.echo()
        print_rows(type(rows[0]), rows, "table")


COMMANDS = [explain]
