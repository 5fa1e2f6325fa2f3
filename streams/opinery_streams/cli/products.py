"""What `analyze reviews --resource` and `top products` share."""

from collections.abc import Sequence

from opinery.base.rows import ProductRow, TrendRow
from opinery.questions.report import ProductQuestion, ProductReport
from opinery_streams.cli.options import View, When
from opinery_streams.cli.output import Format, print_rows, say


def product_question(resources: Sequence[str], when: When, view: View, limit: int | None) -> ProductQuestion:
    return ProductQuestion(resources, view.worst, limit, when.months, when.per)


def print_report(report: ProductReport, when: When, format_: Format) -> None:
    if report.rows or format_ != "table":
        print_rows(TrendRow if when.per else ProductRow, report.rows, format_)
    for note in report.notes:
        say(note)
