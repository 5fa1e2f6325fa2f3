"""Product rows as people read them: percentages, a range in one column, and a figure with its unit."""

from collections.abc import Sequence
from textwrap import fill

from opinery.base.rows import ProductRow, TrendRow
from opinery_streams.cli.output import print_table, printable, say

_NUMBERS = {"net praise", "score", "95% range", "reviews", "praise", "complaints"}
_WIDEST_NAME = 34  # so that a table fits in 110 columns
_WIDEST_NAME_BESIDE_FIGURES = 23


def print_products(rows: Sequence[ProductRow | TrendRow]) -> None:
    """They are of one domain and term. If none has a figure, that column is left out."""
    with_figures = any(row.figures for row in rows)
    lines = [_cells(row, with_figures) for row in rows]
    print_table(list(lines[0]), [list(line.values()) for line in lines], to_the_right=_NUMBERS)


def explain_products(rows: Sequence[ProductRow | TrendRow]) -> None:
    with_figures = any(row.figures for row in rows)
    if isinstance(rows[0], TrendRow):
        say("Net praise is praise less complaints, as a share of that period's reviews.")
    else:
        say("Net praise is praise less complaints, as a share of reviews. With few reviews it stays near the average.")
        if with_figures:
            say("A score is net praise, raised or lowered by how a product's stated figures compare with the others'.")
        say("A product is better or worse only if its whole range is above or below the average.")
    if with_figures:
        say("Typical is the median of the figures that reviews state, with their number in brackets.")


def _cells(row: ProductRow | TrendRow, with_figures: bool) -> dict[str, object]:
    name = fill(printable(row.product), _WIDEST_NAME_BESIDE_FIGURES if with_figures else _WIDEST_NAME)
    cells: dict[str, object] = {"product": name}
    cells |= {"period": row.period} if isinstance(row, TrendRow) else {"verdict": row.verdict}
    cells["score" if with_figures and isinstance(row, ProductRow) else "net praise"] = _percent(row.score, 1)
    cells["95% range"] = f"{_percent(row.low)} to {_percent(row.high)}"
    cells |= {"reviews": row.reviews, "praise": row.praise, "complaints": row.complaints}
    if with_figures:
        cells["typical"] = printable(f"{round(row.typical, 1):,g} {row.unit} ({row.figures:,})") if row.typical else ""
    return cells


def _percent(share: float, digits: int = 0) -> str:
    return f"{share:+.{digits}%}" if round(100 * share, digits) else f"{0:.{digits}%}"
