"""What `analyze reviews --resource`, `top products` and `top periods` share."""

from collections.abc import Sequence
from itertools import groupby

import click
from msgspec import Struct

from opinery.base.rows import PeriodRow, ProductRow, TrendRow
from opinery.questions.periods import PeriodReport, Periods
from opinery.questions.products import ProductReport, TopProducts
from opinery.reviews.totals import term_kind
from opinery_streams.cli.options import Terms, View, When
from opinery_streams.cli.output import Format, print_rows, printable, say
from opinery_streams.cli.product_table import explain_products, print_products

product_option = click.option("--product", help="Only this product.")


def product_question(domain: str, terms: Terms, when: When, view: View, limit: int | None) -> TopProducts:
    return TopProducts(domain, terms.names, view.worst, limit, when.months, when.per, kind=term_kind(terms.kind))


def period_question(domain: str, terms: Terms, product: str | None, when: When, view: View) -> Periods:
    if not domain or not terms.names or view.worst:
        raise click.UsageError("periods take a --domain and a --resource or --aspect, and no --worst")
    return Periods(domain, ",".join(terms.names), product, when.months, when.per or "month", term_kind(terms.kind))


def print_report(report: ProductReport, when: When, format_: Format) -> None:
    if format_ != "table" or not report.rows:
        _print(TrendRow if when.per else ProductRow, report.rows, report.notes, format_)
        return
    for title, rows in groupby(report.rows, lambda row: f"{row.term} in {row.domain}"):
        click.secho(printable(title), bold=True)
        print_products(list(rows))
        click.echo()
    explain_products(report.rows)
    for note in report.notes:
        say(note)


def print_periods(report: PeriodReport, limit: int | None, format_: Format) -> None:
    _print(PeriodRow, report.rows[:limit], report.notes, format_)


def _print(row_type: type[Struct], rows: Sequence[Struct], notes: Sequence[str], format_: Format) -> None:
    if rows or format_ != "table":
        print_rows(row_type, rows, format_)
    for note in notes:
        say(note)
