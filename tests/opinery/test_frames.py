from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import opinery
from opinery.base.events import Review
from opinery.base.frames import event_of, records

TIME = datetime(2025, 3, 1, 12, tzinfo=UTC)
COLUMNS = {
    "id": [1, 2, 3],
    "domain": ["printer"] * 3,
    "product": [7, None, 8],
    "text": ["It guzzles ink.", "It uses very little ink.", None],
    "time": [TIME, None, TIME],
}
EVENTS = [
    Review("1", "printer", "It guzzles ink.", "7", TIME),
    Review("2", "printer", "It uses very little ink."),
    Review("3", "printer", "", "8", TIME),
]
PANDAS, POLARS = pd.DataFrame(COLUMNS), pl.DataFrame(COLUMNS)


@pytest.mark.parametrize(
    "rows",
    [
        PANDAS,
        PANDAS.convert_dtypes(),
        PANDAS.set_index("id"),
        PANDAS.assign(time=PANDAS["time"].dt.tz_convert("Asia/Tokyo"), domain=PANDAS["domain"].astype("category")),
        PANDAS.to_dict("records"),
        list(PANDAS.convert_dtypes().itertuples()),
        PANDAS.assign(time=PANDAS["time"].dt.tz_localize(None).dt.as_unit("ns")).to_records(),
        POLARS,
        POLARS.to_dicts(),
    ],
)
def test_frames_and_their_records_are_the_same_events(rows):
    assert [event_of("reviews", row) for row in records(rows)] == EVENTS
    assert [(row.product, row.complaints) for row in opinery.rank_products(rows, "ink").rows] == [("8", 0), ("7", 1)]


def test_other_types_of_values():
    row = {"id": Decimal("7.00"), "domain": np.str_("d"), "text": np.float32("nan"), "time": date(2025, 3, 1), 0: []}
    assert event_of("reviews", row) == Review("7", "d", "", None, TIME.replace(hour=0))
    with pytest.raises(opinery.BadEvent, match='"text" is missing'):
        opinery.rank_resources(PANDAS.drop(columns="text"))
    with pytest.raises(opinery.BadEvent, match="no column"):
        opinery.read_reviews(POLARS.drop("text"))


@pytest.mark.parametrize("library", [pd, pl])
def test_results_become_frames(library):
    frame = library.DataFrame(COLUMNS)
    for texts in frame, frame["text"]:
        usages = library.DataFrame(opinery.to_columns(opinery.read_reviews(texts)))
        assert (list(usages["row"]), list(usages["polarity"])) == ([0, 1], ["complaint", "praise"])
    scores = library.DataFrame(opinery.to_columns(opinery.read_comments([pd.NA, "A stunning photo."])))
    assert scores["po"][0] == 0 < scores["po"][1]
    products = library.DataFrame(opinery.to_columns(opinery.rank_products(frame, "ink")))
    assert list(products["product"]) == ["8", "7"]
    remarks = library.DataFrame(opinery.to_columns(opinery.show_resource(frame, "Printer", "ink").complaints))
    assert (remarks["sentence"][0], remarks["time"][0]) == ("It guzzles ink.", TIME)
