"""People's ratings of photos, on any scale."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import mean

from opinery.base.errors import BadEvent, OpineryError
from opinery_streams.files.columns import Columns
from opinery_streams.files.fields import field_rows
from opinery_streams.files.formats import open_table
from opinery_streams.files.layout import Layout
from opinery_streams.files.names import RATINGS
from opinery_streams.files.table import in_words

_DECIMAL_COMMA = re.compile(r",(?![0-9]{3}$)")  # 1,234 could be a thousand


def read_ratings(path: Path, note: Callable[[str], None]) -> dict[str, float]:
    """A photo's ratings are averaged, and a blank one is left out."""
    ratings = defaultdict(list)
    columns = Columns(RATINGS, Layout())
    with open_table(path, columns, Layout(), note, lambda _: None) as table:
        for location, row in field_rows(table, columns, note, is_pipe=False):
            try:
                if isinstance(row, BadEvent):
                    raise row
                if row.get("rating"):
                    if not row.get("photo"):
                        raise BadEvent("the rating names no photo")
                    ratings[row["photo"]].append(_number(row["rating"]))
            except BadEvent as error:
                raise OpineryError(f"{in_words(location)}: {error}") from None
        if not ratings:
            raise OpineryError("it has no ratings: it needs rows under the columns photo and rating")
    return {photo: mean(given) for photo, given in ratings.items()}


def _number(written: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(_DECIMAL_COMMA.sub(".", written))):
            return number
    raise BadEvent("the rating must be a number, like 7.5")
