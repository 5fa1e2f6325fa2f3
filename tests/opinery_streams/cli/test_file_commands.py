import csv
import gzip
import io

import pytest

from tests.support.command import SAMPLE, opinery, rows, sample, write_lines


def test_a_file_reads_the_same_gzipped_with_a_bom_and_from_standard_input(tmp_path):
    text = (SAMPLE / "comments.jsonl").read_text()
    saved = tmp_path / "saved.gz"
    saved.write_bytes(gzip.compress(text.replace("\n", "\r\n\r\n").encode("utf-8-sig")))
    clean = rows("analyze", "comments", SAMPLE / "comments.jsonl")
    assert {row["photo"] for row in clean} == {event["photo"] for event in sample("comments")}
    assert rows("analyze", "comments", saved) == rows("analyze", "comments", "-", stdin=text) == clean


def test_identical_rows_are_one_event_only_if_they_have_a_time(tmp_path):
    timed, untimed = (
        {"photo": "timed", "text": "Nice!", "time": 1700000000},
        {"photo": "untimed", "text": "Nice!"},
    )
    file = write_lines(tmp_path / "c.jsonl", [timed, timed, untimed, untimed])
    counts = {row["photo"]: row["comments"] for row in rows("analyze", "comments", file, file)}
    assert counts == {"timed": 1, "untimed": 2}


def test_columns_and_constants(tmp_path):
    file = write_lines(tmp_path / "r.jsonl", [{"body": "It uses a lot of ink."}])
    (row,) = rows("analyze", "reviews", file, "--column", "text=body", "--set", "domain=Printer")
    assert (row["domain"], row["term"], row["complaints"]) == ("printer", "ink", 1)


@pytest.mark.parametrize("content", ["Review\nIt uses a lot of ink.\n", '{"text": "It uses a lot of ink."}\n'])
def test_the_domain_asked_for_is_that_of_a_file_which_names_none(content):
    (row,) = rows("analyze", "reviews", "-", "--domain", "Printer", stdin=content)
    assert (row["domain"], row["term"]) == ("printer", "ink")


def test_the_domain_asked_for_does_not_overrule_a_files_own():
    content = "domain,text\nprinter,It uses a lot of ink.\ncar,It uses a lot of gas.\n"
    assert [row["term"] for row in rows("analyze", "reviews", "-", "--domain", "printer", stdin=content)] == ["ink"]


def test_a_product_column_with_an_unusual_name_is_asked_for():
    command = "analyze", "reviews", "-", "--domain", "printer", "--resource", "ink"
    content = "Printer,Review\nJet,It uses a lot of ink.\n"
    assert "--column product=NAME" in opinery(*command, stdin=content).stderr
    assert "--column" not in opinery(*command, "--column", "product=Printer", stdin=content).stderr


def test_a_word_left_out_of_a_command_is_offered():
    assert "After `opinery analyze` comes one of: comments, reviews." in opinery("analyze", "r.csv", status=2).stderr


def test_bad_rows_are_reported_by_line_and_fail_the_command():
    lines = '{"photo": "p", "text": "Nice"}\n\n{"photo": "p"}\n' + "x" * 3_000_000 + '\n{"photo": "q", "text": ""}'
    done = opinery("analyze", "comments", "-", "--format", "jsonl", stdin=lines, status=1)
    assert len(done.stdout.splitlines()) == 2
    assert 'line 3: "text" is missing' in done.stderr
    assert "line 4: the message is longer" in done.stderr
    assert "2 bad rows" in done.stderr


def test_event_text_stays_text_in_a_terminal_and_a_spreadsheet(tmp_path):
    photos = ["=cmd()", "\x1b[2J\x9b", "007", "1e5"]
    file = write_lines(tmp_path / "c.jsonl", [{"photo": photo, "text": "Awful shot"} for photo in photos])
    printed = {f: opinery("analyze", "comments", file, "--format", f).stdout for f in ("table", "csv", "jsonl")}
    assert not any(code in text for code in "\x1b\x9b" for text in printed.values())
    assert "007" in printed["table"] and "1e5" in printed["table"]
    cells = list(csv.DictReader(io.StringIO(printed["csv"])))
    assert "'=cmd()" in {row["photo"] for row in cells}
    assert all(float(row["po"]) < 0 for row in cells)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["analyze", "reviews", "missing.jsonl"], 2, "does not exist"),
        (["analyze", "reviews", SAMPLE / "reviews.jsonl", "--set", "photo=1"], 1, "no field 'photo'"),
        (["analyze", "reviews", SAMPLE / "reviews.jsonl", "--model", SAMPLE], 1, "not a model folder"),
        (["fit", SAMPLE], 1, "is not empty"),
        (["top", "photos", "--prefix", "a:b"], 1, "the prefix"),
        (["up", "--kafka", "kafka.internal:9092"], 1, "only on loopback"),
        (["delete", "reviews"], 2, "give the ids"),
    ],
)
def test_a_mistake_gets_one_line(arguments, status, cause):
    (line,) = opinery(*arguments, status=status).stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_same_fit_gives_the_same_usable_model(tmp_path, method):
    files = "--reviews", SAMPLE / "reviews.jsonl", "--comments", SAMPLE / "comments.jsonl"
    for name in "ab":
        opinery("fit", tmp_path / name, "--method", method, *files)
    first, second = ({path.name: path.read_bytes() for path in (tmp_path / name).iterdir()} for name in "ab")
    assert first == second
    analyze = "analyze", "comments", SAMPLE / "comments.jsonl", "--method", method
    assert rows(*analyze, "--model", tmp_path / "a") != rows(*analyze)
