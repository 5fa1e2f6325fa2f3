from tests.support.command import opinery, rows, write_lines


def test_misses_are_listed_with_their_lines(tmp_path):
    text = "It uses a lot of ink."
    labels = [
        {"text": text, "usages": [{"resource": "ink", "polarity": polarity}]} for polarity in ("complaint", "praise")
    ]
    assert rows("evaluate", "sentences", write_lines(tmp_path / "labels", labels), "--misses") == [
        {"measure": "usages", "line": 2, "labelled": "ink praise", "found": "ink complaint", "text": text}
    ]


def test_the_chosen_method_is_measured():
    arguments, label = ("evaluate", "signs", "-", "--tagger", "builtin"), '{"text": "You nailed the focus.", "po": 1}'
    assert [rows(*arguments, "--method", method, stdin=label)[0]["f1"] for method in ("default", "paper")] == [1, 0]


def test_a_file_with_no_labels_is_refused():
    assert "no labels" in opinery("evaluate", "signs", "-", stdin='{"text": "Nice."}', status=1).stderr
