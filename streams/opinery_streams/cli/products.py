"""What `analyze reviews --resource`, `top products` and `top periods` share."""

from collections.abc import Sequence

import click
from msgspec import Struct

from opinery.base.rows import PeriodRow, ProductRow, TrendRow
from opinery.questions.periods import PeriodReport, Periods
from opinery.questions.products import ProductReport, TopProducts
from opinery_streams.cli.options import View, When
from opinery_streams.cli.output import Format, print_rows, say

product_option = click.option("--product", help="Only this product's periods.")


def product_question(domain: str, resources: Sequence[str], when: When, view: View, limit: int | None) -> TopProducts:
    return TopProducts(domain, resources, view.worst, limit, when.months, when.per)


def period_question(domain: str, resources: Sequence[str], product: str | None, when: When, view: View) -> Periods:
    if not domain or len(resources) != 1 or view.worst:
        raise click.UsageError("periods take a --domain and one --resource, and no --worst")
    return Periods(domain, resources[0], product, when.months, when.per or "month")


def print_report(report: ProductReport, when: When, format_: Format) -> None:
    _print(TrendRow if when.per else ProductRow, report.rows, report.notes, format_)


def print_periods(report: PeriodReport, limit: int | None, format_: Format) -> None:
    _print(PeriodRow, report.rows[:limit], report.notes, format_)


def _print(row_type: type[Struct], rows: Sequence[Struct], notes: Sequence[str], format_: Format) -> None:
    if rows or format_ != "table":
        print_rows(row_type, rows, format_)
    for note in notes:
        say(note)
