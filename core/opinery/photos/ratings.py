"""People's ratings of photos, on any scale."""

import csv
import io
import math
from collections import defaultdict
from statistics import mean

from opinery.errors import OpineryError


def read_ratings(text: str) -> dict[str, float]:
    """From CSV with `photo` and `rating` columns. A photo's ratings are averaged, and a blank one is left out."""
    ratings = defaultdict(list)
    rows = csv.DictReader(io.StringIO(text, newline=""), restval="")
    try:
        rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or ()]
        if not {"photo", "rating"} <= set(rows.fieldnames):
            raise OpineryError("the ratings must be CSV whose first line names the columns, like photo,rating")
        for row in rows:
            if None in row:  # as with a decimal comma
                raise csv.Error("it has more cells than the first line")
            if row["rating"].strip():
                ratings[row["photo"].strip()].append(_number(row["rating"]))
    except csv.Error as error:
        raise OpineryError(f"line {rows.reader.line_num} of the ratings is not CSV: {error}") from None
    except ValueError:
        raise OpineryError(f"line {rows.reader.line_num} of the ratings must rate with a number, like 7.5") from None
    return {photo: mean(given) for photo, given in ratings.items()}


def _number(written: str) -> float:
    if not math.isfinite(number := float(written)):
        raise ValueError(written)
    return number
