import pytest

from tests.support.command import SAMPLE, opinery, rows, write_lines

PAPER = "--method", "paper", "--tagger", "builtin"
TEXT = "The light is not good. A sad place."


def test_explain_marks_each_word_and_gives_the_totals():
    marked, _, _, _, first, second, _, totals = opinery("explain", "comment", TEXT, *PAPER).stdout.splitlines()
    assert marked == "The light is not [good](1). A [sad](2) place."
    assert first.split()[:4] == ["1", "good", "po", "light"] and "True" in first
    assert second.split()[:3] == ["2", "sad", "gs"]
    assert totals.split()[:4] == ["po", first.split()[4], "gs", second.split()[3]]


def test_explain_gives_the_evidence_of_analyze(tmp_path):
    (each,) = rows("analyze", "comments", write_lines(tmp_path / "c", [{"photo": "p", "text": TEXT}]), "--each")
    assert rows("explain", "comment", TEXT) == each["evidence"] != []


def test_explain_says_why_a_comment_is_skipped():
    assert opinery("explain", "comment", "").stdout.strip() == "Skipped: empty."


def test_analyze_leaves_out_photos_with_few_comments(tmp_path):
    file = write_lines(tmp_path / "c", [{"photo": photo, "text": "Nice shot"} for photo in "abbccc"])
    assert {row["photo"] for row in rows("analyze", "comments", file, "--min-comments", 2)} == {"b", "c"}


def test_fit_prints_slopes_and_takes_a_lexicon(tmp_path):
    model = tmp_path / "model"
    files = "--comments", SAMPLE / "comments.jsonl", "--lexicon", "-"
    told = opinery("fit", model, *PAPER, *files, stdin="nice,-1\ngrainy,1\n").stderr
    assert "Zipf slope for '" in told and str(model / "feature-candidates.txt") in told
    assert "orientations.tsv: 1." in told
    (word,) = rows("explain", "comment", "A nice and beautiful shot.", "--model", model)
    assert word["word"] == "nice" and word["weight"] < 0


@pytest.mark.parametrize("option", ["--comments", "--lexicon"])
def test_fit_says_when_a_file_teaches_nothing(tmp_path, option):
    done = opinery("fit", tmp_path / "model", option, "-", stdin="", status=int(option == "--lexicon"))
    assert "No comment counts" in done.stderr or "gives no word" in done.stderr
    assert "Zipf" not in done.stderr
