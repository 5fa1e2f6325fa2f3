import bz2
import gzip
import json
import lzma
import os
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import polars
import pytest
from arro3.core import Array, DataType
from hypothesis import given
from hypothesis import strategies as st

from opinery.base.errors import OpineryError
from opinery.base.events import Comment, Deletion, Visibility
from opinery_streams.files import Layout, read_events
from opinery_streams.files.packing import zstd
from tests.support import tables
from tests.support.tables import as_csv, as_json_lines, as_objects, as_parquet, as_xlsx, as_zip, edited

ROWS = [
    ["id", "Photo ID", "Comment", "Date"],
    ["007", "12345678901234567890", 'It’s a "great" café; really,\nI mean\tit', "2024-01-02"],
    ["008", "p2", "", ""],
    ["009", "p2", "so long " * 3000, ""],
]
CLEAN = [
    Comment("007", ROWS[1][1], ROWS[1][2], time=datetime(2024, 1, 2, tzinfo=UTC)),
    Comment("008", "p2", ""),
    Comment("009", "p2", ROWS[3][2]),
]
SAVED = {
    **{f"separated by {mark!r}": as_csv(ROWS, delimiter=mark) for mark in ",;\t|"},
    **{name: as_csv(ROWS).encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]},
    "all quoted": as_csv(ROWS, quoting=1),
    "old Mac": as_csv(ROWS, lineterminator="\r", quoting=1),
    "sep line": "sep=;\n" + as_csv(ROWS, delimiter=";"),
    "title": "Comments\n\nExported:,today\n" + as_csv(ROWS),
    "padded title": "Comments,,,\n,,,\n" + as_csv(ROWS),
    "empty rows": as_csv([ROWS[0], [], ROWS[1], [""] * 4, ["  "], *ROWS[2:], []]),
    "joined": as_csv([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "trailing separator": as_csv([ROWS[0]] + [[*row, ""] for row in ROWS[1:]]),
    "JSON Lines": as_json_lines(as_objects(ROWS)),
    "JSON Lines from PowerShell": as_json_lines(as_objects(ROWS)).encode("utf-16"),
    "array": json.dumps(as_objects(ROWS)),
    "indented array": json.dumps(as_objects(ROWS), indent=2).encode("utf-8-sig"),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in as_objects(ROWS)),
    "xlsx": as_xlsx(Notes=[["Made today"]], Data=[["Comments"], [], *ROWS]),
    "Strict Open XML": edited(
        as_xlsx(Data=ROWS),
        ("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"),
        ("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"),
    ),
    "header on three lines": "Comments\n" + as_csv([["id", "Photo\nID", "Comment\r\ntext", "Date"], *ROWS[1:]]),
    **{packing.__name__: packing.compress(as_csv(ROWS).encode()) for packing in (bz2, lzma, zstd)},
    "zip": as_zip({"a/": "", "a/b.csv": as_csv(ROWS), "__MACOSX/a/._b.csv": "x", "README.txt": "x"}),
    "zipped xlsx": as_zip({"b.xlsx": as_xlsx(Data=ROWS)}),
    "wrapper": json.dumps({"message": "ok", "id": "request", "data": as_objects(ROWS)}),
    "deep wrapper": json.dumps({"ok": 1, "page": {"tags": [{"n": 1}], "list": as_objects(ROWS)}}, indent=1),
    "wrapper with a row on each line": '{"list": [\n' + ",\n".join(map(json.dumps, as_objects(ROWS))) + "\n]}",
    "a wrapper on each line": as_json_lines({"list": [row]} for row in as_objects(ROWS)),
    "keyed by id": json.dumps({"all": {row.pop("id"): row for row in as_objects(ROWS)}, "count": 3}),
}


@pytest.mark.parametrize("how", SAVED)
def test_every_way_to_save_gives_the_clean_result(read, how):
    content = SAVED[how] if isinstance(SAVED[how], bytes) else SAVED[how].encode()
    for found in read(content), read(gzip.compress(content)):
        assert (found.events, found.bad) == (CLEAN, {})


def test_parquet(read, tmp_path):
    content = as_parquet(tmp_path / "p", **{name: cells for name, *cells in zip(*ROWS, strict=True)})
    assert read(content).events == read(gzip.compress(content)).events == CLEAN
    with pytest.raises(OpineryError, match="cut short"):
        read(content[:-20])
    with pytest.raises(OpineryError, match="damaged"):
        read(content[:50] + content[-20:])


def test_numbers_in_parquet_keep_their_digits_or_are_refused(read, tmp_path):
    content = as_parquet(
        tmp_path / "p",
        id=Array([2**63 + 1, 2], DataType.uint64()),
        photo=Array([7.0, 2.0**60], DataType.float64()),
        text=["a", "b"],
        time=Array([1_700_000_000 * 10**9 + 1, 0], DataType.int64()).cast(DataType.timestamp("ns", tz="+02:00")),
    )
    found = read(content)
    assert found.events == [Comment(str(2**63 + 1), "7", "a", time=datetime.fromtimestamp(1_700_000_000, UTC))]
    assert "lost digits" in found.bad["row 2"]


def test_xlsx_cells_are_read_as_they_are_shown(read):
    day = datetime(2024, 1, 2, 3, 4)
    rows = [["id", "photo", "text", "time"], [(7, "00000"), 40774862043, "a\rb", (day, "d/m/yy")], [8, 1.2345e18, 5]]
    found = read(as_xlsx(Data=rows))
    assert found.events == [Comment("00007", "40774862043", "a\rb", time=day.replace(tzinfo=UTC))]
    assert "lost digits" in found.bad["row 3"]


def test_a_formula_with_an_error_or_no_value_spoils_its_row_if_the_column_is_used(read):
    book = as_xlsx(Data=[["photo", "text", "sum"], [1, "a"], ["p", 2], ["q", "b", 2], ["r", 3]])
    cells = {1: ' t="e"><v>#REF!</v>', 2: "><f>Z1</f><v/>", 3: ' t="str"><f>Z1</f><v></v>'}
    found = read(edited(book, *((f'(<c r="..")( s="."|)><v>{old}</v>', rf"\1{new}") for old, new in cells.items())))
    assert (found.each("photo"), found.each("text")) == (["q", "r"], ["b", ""])
    assert "#REF!" in found.bad["row 2"] and "no saved value" in found.bad["row 3"]
    assert "#REF!" in read("photo,text\n#REF!,a\n").bad["line 2"]


def test_decimals_and_uuids_in_parquet(read, tmp_path):
    ids = [UUID(int=1), UUID(bytes=b"sixteen letters!")]
    photos = polars.Series([Decimal(70), Decimal("7.5")], dtype=polars.Decimal(38, 9))
    uuids = Array([key.bytes for key in ids], DataType.binary()).cast(DataType.binary(16))
    found = read(as_parquet(tmp_path / "p", id=uuids, photo=Array.from_arrow(photos), text=["a", "b"]))
    assert (found.each("id"), found.each("photo")) == (list(map(str, ids)), ["70", "7.5"])


def test_a_long_wrapper_lends_its_photo_but_not_its_id_or_time(read):
    rows = [{"text": f"{number} " + "x" * 1000, "replies": [{"text": "Thanks"}]} for number in range(3000)]
    found = read(json.dumps({"id": "page", "photo_id": "p", "time": "2024-01-02", "comments": rows}))
    assert [(event.photo, event.text, event.time) for event in found.events] == [("p", r["text"], None) for r in rows]
    assert len(set(found.each("id"))) == len(rows)


@pytest.mark.parametrize("date", ["2024-01-02T00:00:00Z", 1704153600000, {"$numberLong": "1704153600000"}])
def test_mongodb_types(read, date):
    row = {"_id": {"$oid": "a1"}, "photo": {"$numberInt": "7"}, "text": "a", "time": {"$date": date}}
    for content in json.dumps(row), json.dumps([row]):
        assert read(content).events == [Comment("a1", "7", "a", time=CLEAN[0].time)]


def test_a_nul_does_not_change_the_encoding(read):
    assert read("photo,text\np,é\0\nq,it’s\n").events[1].text == "it’s"


def test_two_likely_sheets_are_a_doubt(read):
    book = as_xlsx(May=[["photo", "text"], ["a", "x"]], June=[["photo", "text"], ["b", "x"]])
    with pytest.raises(OpineryError, match=r"--sheet NAME.*May, June"):
        read(book)
    assert read(book, sheet="June").each("photo") == ["b"]


@given(st.lists(st.text(st.characters(codec="utf-8")), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_any_text_survives(tmp_path_factory, texts, separator):
    texts = [f"Some words {text}" for text in texts]
    rows = [["photo", "comment"], *(["p", text] for text in texts)]
    for content in as_csv(rows, delimiter=separator), json.dumps(as_objects(rows), ensure_ascii=False):
        assert tables.read(tmp_path_factory.getbasetemp() / "any", content).each("text") == texts


def test_an_encoding_that_shows_late(read):
    content = ("photo,text\n" + "p,Nice shot\n" * 20_000 + "p,It’s a lovely café\n").encode("cp1252")
    assert read(content).events[-1].text == "It’s a lovely café"
    assert read("photo,text\np,Ž\n".encode("cp852"), encoding="cp852").each("text") == ["Ž"]


def test_a_stray_byte_spoils_only_its_row(read):
    found = read("photo,text\np,it’s é\n".encode() + b"p,\xff\n", encoding="utf-8")
    assert (found.each("text"), list(found.bad)) == (["it’s é"], ["line 3"])


def test_an_unclosed_quote_spoils_only_its_row(read):
    found = read('photo,text\na,"two\nlines"\nb,"open\nc,fine\nd,"x, y"\ne,too,many\nf\ng,"open\nh,last\n')
    assert found.each("photo") == ["a", "c", "d", "h"]
    assert list(found.bad) == ["line 4", "line 7", "line 8", "line 9"]


def test_quotes_that_never_close_end_the_reading(read):
    with pytest.raises(OpineryError, match="too many quotes"):
        read("photo,text\n" + 'a","b\n' * 10_000)


def test_tsv_without_quoting_and_a_single_column(read):
    assert read('photo\ttext\na\t"Great" shot\nb\t"open\nc\tok\n').each("text") == ['"Great" shot', '"open', "ok"]
    assert read("Review\nGood, really\n", "reviews", constants={"domain": "tv"}).each("text") == ["Good, really"]


def test_a_row_past_the_limit_spoils_only_itself(read):
    found = read("photo,text\na," + "x" * 3_000_000 + "\nb,ok\n")
    assert (found.each("photo"), list(found.bad)) == (["b"], ["line 2"])


def test_a_long_json_array_and_its_bad_items(read):
    items = [{"photo": f"p{number}", "text": "x" * 1000} for number in range(5000)]
    found = read("[\n" + ",\n".join(map(json.dumps, [*items, 5, {"photo": "p", "text": "\ud800"}])) + "]")
    assert found.each("photo") == [item["photo"] for item in items]
    assert list(found.bad) == ["line 5002, item 5001", "line 5003, item 5002"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"photo": "p", "text": "a"},\n{"photo": ', "line 2: item 2 is broken"),
        ('[{"photo": "p", "text": "a"},\n', "not closed"),
        (b"\xd0\xcf\x11\xe0" + bytes(50), "save it as xlsx"),
        (SAVED["xlsx"][:500], "cut short"),
        (edited(SAVED["xlsx"], ("</sheetData>", "")), "no whole xlsx"),
        (edited(SAVED["xlsx"], ('<row r="5"', '<row r="2000000000"')), "past Excel's last"),
        (as_zip({"a.csv": "", "b.csv": ""}), r"2 files \(a.csv, b.csv\)"),
        (as_zip({"a.csv": bytes(17 << 20)}), "200 times its size"),
        (zstd.compress(b"photo,text\n" + b"x" * (17 << 20)), "200 times its size"),
        (gzip.compress(gzip.compress(gzip.compress(b"photo,text"))), "packed more than"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not CSV"),
        (gzip.compress(b"photo,text\n" * 99)[:-9], "can't read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused(read, content, cause):
    with pytest.raises(OpineryError, match=cause):
        read(content)


def test_messages_are_read_as_a_topic_would_and_in_silence(read):
    sent = [
        {"id": "a", "deleted": True},
        {"hide_photo": "p"},
        {"id": "b", "photo": "p", "text": "NA", "author": "anon"},
    ]
    found = read(as_json_lines(sent))
    assert found.events == [Deletion("a"), Visibility("p", True), Comment("b", "p", "NA", "anon")]
    assert found.notes == []
    assert read(as_json_lines(sent), constants={"region": "eu"}).events[:2] == found.events[:2]


@pytest.mark.parametrize(
    ("header", "row"),
    [("", '{"photo": "%s", "text": "a"}\n'), ("", '{"image": "%s", "body": "a"}\n'), ("photo;text\n", "%s;é\n")],
)
def test_a_pipe_gives_each_row_as_it_comes(header, row):
    source, sink = os.pipe()
    events = read_events(Path(f"/dev/fd/{source}"), "comments", Layout(), print, print, lambda _: None)
    os.write(sink, header.encode())
    for photo in "abc":
        os.write(sink, (row % photo).encode())
        assert next(events).photo == photo
    os.close(sink)
    assert list(events) == []
    os.close(source)


def test_naming_the_encoding_does_not_change_how_json_lines_are_read(read):
    content = b'{"id": "1", "photo": "NA", "text": "Nice", "author": "null", "time": "5 March 2024"}\n'
    content += b'{"id": "2", "photo": "NA", "text": "Nice", "author": "null"}\n'
    assert read(content, encoding="utf-8") == read(content)
