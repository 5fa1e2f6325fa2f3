"""Product rows as people read them: percentages, a range in one column, and a figure with its unit."""

from collections.abc import Sequence

from opinery.base.rows import ProductRow, TrendRow
from opinery_streams.cli.output import print_table, printable, say

_NUMBERS = {"net praise", "95% range", "reviews", "praise", "complaints"}


def print_products(rows: Sequence[ProductRow | TrendRow]) -> None:
    """They are of one domain and term. If none has a figure, those columns are left out."""
    with_figures = any(row.figures for row in rows)
    lines = [_cells(row, with_figures) for row in rows]
    print_table(list(lines[0]), [list(line.values()) for line in lines], to_the_right=_NUMBERS)


def explain_products(rows: Sequence[ProductRow | TrendRow]) -> None:
    if isinstance(rows[0], TrendRow):
        say("Net praise is praise less complaints, as a share of that period's reviews.")
        return
    say("Net praise is praise less complaints, as a share of reviews. With few reviews it stays near the average.")
    if any(row.figures for row in rows):
        say("Stated figures raise it if they beat those of the other products, and lower it if they fall short.")
    say("A product is better or worse than others of its kind only if its whole range is above or below that average.")


def _cells(row: ProductRow | TrendRow, with_figures: bool) -> dict[str, object]:
    cells: dict[str, object] = {"product": printable(row.product)}
    cells |= {"period": row.period} if isinstance(row, TrendRow) else {"verdict": row.verdict}
    cells |= {"net praise": _percent(row.score, 1), "95% range": f"{_percent(row.low)} to {_percent(row.high)}"}
    cells |= {"reviews": row.reviews, "praise": row.praise, "complaints": row.complaints}
    if with_figures:
        cells["typical (figures)"] = printable(f"{row.typical:,g} {row.unit} ({row.figures:,})") if row.figures else ""
    return cells


def _percent(share: float, digits: int = 0) -> str:
    return f"{share:+.{digits}%}" if round(100 * share, digits) else f"{0:.{digits}%}"
