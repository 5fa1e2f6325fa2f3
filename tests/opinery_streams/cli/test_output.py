import shlex
import subprocess

import pytest

from opinery_streams.cli.output import print_csv
from tests.support.command import COMMAND, environment, write_lines


@pytest.mark.parametrize("start", ["=", "+", "-", "@", " =", "＝", "＋", "－", "＠"])
def test_text_that_would_be_a_formula_is_guarded_and_numbers_are_not(start, capsys):
    print_csv([[f"{start}1", -1.5, "a=1"]])
    assert capsys.readouterr().out == f"'{start}1,-1.5,a=1\n"


@pytest.mark.parametrize(
    ("script", "format_"),
    [
        ("ulimit -f 8; {} > out", "jsonl"),
        ("ulimit -f 8; {} > out", "table"),
        ("{} > /dev/full", "csv"),
        ("{} >&-", "jsonl"),
    ],
)
def test_output_that_is_cut_short_fails_in_one_line(script, format_, tmp_path):
    path = write_lines(tmp_path / "c", [{"photo": number, "text": "Nice shot."} for number in range(300)])
    command = shlex.join([*COMMAND, "analyze", "comments", str(path), "--all", "--format", format_])
    env = environment({"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"})
    done = subprocess.run(["sh", "-c", script.format(command)], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert [line.split(":")[1] for line in done.stderr.splitlines()] == [" stopped before the end"]
