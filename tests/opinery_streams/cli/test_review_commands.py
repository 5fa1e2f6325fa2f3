import click
import msgspec
import pytest

from opinery import periods
from opinery_streams.cli.markup import Mark, marked_up
from tests.support.command import SAMPLE, opinery, parse_lines, rows, sample, write_lines

REVIEWS = SAMPLE / "reviews.jsonl"


def test_a_time_option_filters_the_reviews_behind_resources_by_their_utc_month(tmp_path):
    times = ["2025-02-28T23:30:00-02:00", "2025-03-31T23:30:00-02:00", None, "2025-03-02", "2024-01-01"]
    reviews = [
        {"id": id_, "domain": "printer", "text": "It uses a lot of ink.", "time": time}
        for id_, time in zip("abcdd", times, strict=True)
    ]
    file = write_lines(tmp_path / "r.jsonl", reviews)
    done = opinery("analyze", "reviews", file, "--since", "2025-03", "--until", "2025-03-31", "--format", "jsonl")
    assert [(row["term"], row["complaints"]) for row in parse_lines(done.stdout)] == [("ink", 1)]
    assert "1 of 4 reviews had no time" in done.stderr


def test_top_products_knows_the_models_synonyms_and_agrees_with_analyze_on_trends(deployment, tmp_path):
    model = tmp_path / "model"
    opinery("fit", model)
    (model / "synonyms.txt").write_text("ink: black stuff\n")
    deployment.start_worker("--model", str(model))
    deployment.opinery("publish", "reviews", REVIEWS)
    deployment.settle()
    flags = "--resource", "Black Stuff,papre", "--per", "quarter", "--since", "2025-02", "-n", 2, "--format", "jsonl"
    top = deployment.opinery("top", "products", *flags)
    analyze = opinery("analyze", "reviews", REVIEWS, "--model", model, *flags)
    assert (top.stdout, top.stderr) == (analyze.stdout, analyze.stderr)
    found = parse_lines(top.stdout)
    assert {row["term"] for row in found} == {"ink"}
    assert len({row["period"] for row in found}) > 1
    assert "'paper'" in top.stderr and "named no product" in top.stderr and "had no time" in top.stderr


def test_periods_are_the_same_from_a_deployment_a_file_and_the_python_api(deployment):
    deployment.start_worker()
    deployment.publish("reviews", sample("reviews"))
    deployment.settle()
    flags = "--domain", "printer", "--resource", "inks", "--per", "quarter"
    found = deployment.rows("top", "periods", *flags, "--all")
    assert sum(row["complaints"] for row in found) > 0
    assert rows("analyze", "reviews", REVIEWS, "--periods", *flags) == found
    assert msgspec.to_builtins(periods(sample("reviews"), "Printer", "inks", per="quarter").rows) == found


def test_explain_marks_the_text_and_sends_no_escape_code():
    printed = opinery("explain", "review", "-", "--method", "paper", stdin="Hm\x1b[2J.\nIt uses a lot of ink.\n").stdout
    assert printed.startswith("Hm\\x1b[2J.\nIt [uses a lot of ink](1).\n")
    assert printed.splitlines()[-1].split()[:4] == ["1", "ink", "complaint", "use"]


def test_explain_prints_usages_as_rows():
    (row,) = rows("explain", "review", "It uses a lot of ink.")
    assert (row["resource"], row["polarity"]) == ("ink", "complaint")


def test_marks_may_nest_and_touch():
    marks = [Mark(0, 1, "green"), Mark(0, 3, "red"), Mark(3, 4, "red")]
    marked = marked_up("abcd", marks)
    assert click.unstyle(marked) == "[[a](1)bc](2)[d](3)"
    assert click.style("a", fg="green") in marked and click.style("bc", fg="red") in marked


def test_evaluate_measures_every_method_without_the_seeds():
    arguments = "evaluate", "reviews", REVIEWS, "--terms", "-", "--seeds", "paper", "--format", "jsonl"
    done = opinery(*arguments, stdin="printer,ink\nprinter,paper\n")
    assert "printer: 1 of 2 true terms remain" in done.stderr
    assert "car: not measured" in done.stderr
    found = parse_lines(done.stdout)
    at_20 = {row["method"]: row["value"] for row in found if (row["at"], row["domain"]) == (20, None)}
    assert at_20 == dict.fromkeys(["TF", "TFR", "HITS", "MRE-NI", "MRE-NS", "MRE", "default"], 0.05)
    assert {row["method"] for row in found if row["measure"] == "change"} == {"MRE", "default"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--since", "2025-03-15"], "write 2025-03"),
        (["--since", "2025", "--until", "2024"], "later than"),
        (["--per", "year"], "name a resource"),
        (["--each", "--resource", "ink"], "--each ranks nothing"),
    ],
)
def test_no_flag_is_ignored(flags, cause):
    (line,) = opinery("analyze", "reviews", REVIEWS, *flags, status=2).stderr.splitlines()
    assert cause in line
