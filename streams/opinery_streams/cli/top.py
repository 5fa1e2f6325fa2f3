"""`top`: a deployment's rankings."""

import click

from opinery.base.rows import PhotoRow, PhotoScore, ResourceRow
from opinery_streams.base.settings import Settings
from opinery_streams.cli import options
from opinery_streams.cli.options import View, When
from opinery_streams.cli.output import print_rows
from opinery_streams.cli.products import print_report, product_question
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
    from opinery_streams.store import queries

    rows = ask(settings, lambda store: queries.top_photos(store, by, region, view.limit(), view.worst, min_comments))
    print_rows(PhotoRow, rows, view.format_)


@top.command()
@options.domain
@options.view
@options.settings
def resources(domain: str, view: View, settings: Settings) -> None:
    """What each kind of product uses up."""
    from opinery_streams.store import queries

    rows = ask(settings, lambda store: queries.top_resources(store, domain, view.limit(), view.worst))
    print_rows(ResourceRow, rows, view.format_)


@top.command()
@options.domain
@options.resources
@options.when
@options.view
@options.settings
def products(domain: str, resources: list[str], when: When, view: View, settings: Settings) -> None:
    """The products most praised for their use of a resource; with --worst, those most blamed."""
    if not resources:
        raise click.UsageError("name a resource with --resource; `opinery top resources` lists them")
    from opinery_streams.store import queries

    question = product_question(resources, when, view, view.limit())
    print_report(ask(settings, lambda store: queries.top_products(store, domain, question)), when, view.format_)


COMMANDS = [top]
