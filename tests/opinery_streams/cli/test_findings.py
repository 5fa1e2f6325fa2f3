import csv
import io

import msgspec
import pytest

import opinery as library
from tests.support.command import opinery, rows, write_lines

REVIEWS = [
    {"id": "a", "domain": "printer", "product": "old", "text": "It uses very little ink."},
    {"id": "b", "domain": "printer", "product": "B", "text": "It came today. It wastes paper.", "time": "2025-02-01"},
    {"id": "a", "domain": "printer", "product": "=A", "text": "It guzzles ink. It wastes paper.", "time": "2025-01-01"},
]
COMMENTS = [
    {"id": "1", "photo": "p", "author": "ann", "region": "north", "text": "I was there. A stunning photo."},
    {"id": "2", "photo": "p", "author": "ann", "region": "south", "text": "A lovely photo."},
    {"id": "3", "photo": "q", "region": "south", "text": "A blurry photo."},
    {"id": "4", "photo": "hidden", "text": "A nice photo."},
    {"hide_photo": "hidden"},
]


def findings(columns, *arguments):
    printed = opinery("analyze", *arguments, "--each", "--format", "csv").stdout
    return [[row[name] for name in columns.split()] for row in csv.DictReader(io.StringIO(printed))]


def test_each_finding_of_a_review_has_a_row(tmp_path):
    path = write_lines(tmp_path / "r", REVIEWS)
    found = findings("kind product time term sentence line", "reviews", path)
    assert [row for kind, *row in found if kind == "resource"] == [
        ["'=A", "2025-01-01T00:00:00+00:00", "ink", "It guzzles ink.", "3"],
        ["'=A", "2025-01-01T00:00:00+00:00", "paper", "It wastes paper.", "3"],
        ["B", "2025-02-01T00:00:00+00:00", "paper", "It wastes paper.", "2"],
    ]
    found = findings("kind id line", "reviews", path, "--domain", "printer")
    assert [row for kind, *row in found if kind == "resource"] == [["a", "3"], ["a", "3"], ["b", "2"]]


def test_each_follows_the_region_and_the_order(tmp_path):
    path = write_lines(tmp_path / "c", COMMENTS)
    south = rows("analyze", "comments", path, "--each", "--region", "South")
    assert [(row["id"], row["skipped"]) for row in south] == [("2", "repeat by the author"), ("3", None)]
    assert findings("photo word sentence", "comments", path, "--worst") == [
        ["q", "blurry", "A blurry photo."],
        ["p", "stunning", "A stunning photo."],
    ]


def test_show_reads_several_files_and_counts_a_review_once(tmp_path):
    files = write_lines(tmp_path / "1", REVIEWS[:2]), write_lines(tmp_path / "2", REVIEWS[2:])
    (shown,) = rows("show", "resource", "Printer", "inks, paper", "--file", *files)
    assert shown == msgspec.to_builtins(library.show_resource(REVIEWS, "printer", "ink,paper"))
    assert (shown["term"], shown["praise"]) == ("ink, paper", [])
    assert [each["sentence"] for each in shown["complaints"]] == ["It wastes paper.", "It guzzles ink."]
    assert [row["complaints"] for row in shown["products"]] == [1, 1]
    with pytest.raises(library.NotFound, match="Did you mean 'paper'"):
        library.show_resource(REVIEWS, "printer", "papper")
    assert "without --file" in opinery("show", "resource", "d", "ink", "--method", "paper", status=2).stderr


def test_show_gives_only_a_photos_comments_that_count(tmp_path):
    (shown,) = rows("show", "photo", "p", "--file", write_lines(tmp_path / "c", COMMENTS))
    assert shown == msgspec.to_builtins(library.show_photo(COMMENTS, "p"))
    assert (shown["rank"], shown["ranked_photos"], [each["id"] for each in shown["comments"]]) == (1, 2, ["1"])
    with pytest.raises(library.NotFound, match="is hidden"):
        library.show_photo(COMMENTS, "hidden")
