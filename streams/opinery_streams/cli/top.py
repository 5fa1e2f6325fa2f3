"""`top`: a deployment's rankings."""

from collections.abc import Awaitable, Callable

import click

from opinery.base.rows import AspectRow, PhotoRow, PhotoScore, ResourceRow
from opinery.questions.aspects import TopAspects
from opinery.questions.rankings import TopPhotos, TopResources
from opinery.questions.source import Result, TotalsSource
from opinery_streams.base.settings import Settings
from opinery_streams.cli import options
from opinery_streams.cli.options import Terms, View, When
from opinery_streams.cli.output import print_rows
from opinery_streams.cli.products import period_question, print_periods, print_report, product_option, product_question
from opinery_streams.cli.services import ask


@click.group()
def top() -> None:
    """Show the current rankings."""


@top.command()
@options.by
@options.region
@options.min_comments
@options.view
@options.settings
def photos(by: PhotoScore, region: str, min_comments: int, view: View, settings: Settings) -> None:
    """The best photos, by quality, by opinion of the photograph (po) or by feeling for its subject (gs)."""
    rows = _ask(settings, TopPhotos(by, region, view.limit(), view.worst, min_comments).answer)
    print_rows(PhotoRow, rows, view.format_)


@top.command()
@options.domain
@options.view
@options.settings
def resources(domain: str, view: View, settings: Settings) -> None:
    """What each kind of product uses up."""
    rows = _ask(settings, TopResources(domain, view.limit(), view.worst).answer)
    print_rows(ResourceRow, rows, view.format_)


@top.command()
@options.domain
@product_option
@options.view
@options.settings
def aspects(domain: str, product: str | None, view: View, settings: Settings) -> None:
    """What reviews judge most, and the stars that a complaint costs; with --worst, what they blame most."""
    rows = _ask(settings, TopAspects(domain, view.limit(), view.worst, product).answer)
    print_rows(AspectRow, rows, view.format_)


@top.command()
@options.domain
@options.terms
@options.when
@options.view
@options.settings
def products(domain: str, terms: Terms, when: When, view: View, settings: Settings) -> None:
    """The products most praised for a resource or an aspect; with --worst, those most blamed."""
    if not terms.names:
        raise click.UsageError(
            "name a resource with --resource, or an --aspect; `top resources` and `top aspects` list them"
        )
    question = product_question(domain, terms, when, view, view.limit())
    print_report(_ask(settings, question.answer), when, view.format_)


@top.command()
@options.domain
@options.terms
@product_option
@options.when
@options.view
@options.settings
def periods(domain: str, terms: Terms, product: str | None, when: When, view: View, settings: Settings) -> None:
    """Praise and complaints on a resource or an aspect in each month, or each --per, latest first."""
    question, limit = period_question(domain, terms, product, when, view), view.limit()
    print_periods(_ask(settings, question.answer), limit, view.format_)


def _ask(settings: Settings, answer: Callable[[TotalsSource], Awaitable[Result]]) -> Result:
    """Not through the client, which takes longer to load than a ranking does to read."""
    from opinery_streams.store.source import RedisTotals

    return ask(settings, lambda store: answer(RedisTotals(store)))


COMMANDS = [top]
