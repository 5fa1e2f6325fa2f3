"""Runs the real `opinery` command."""

import json
import os
import subprocess
import sys
from pathlib import Path

import opinery_streams

SAMPLE = Path(opinery_streams.__file__).parent / "sample"
COMMAND = [sys.executable, "-m", "opinery_streams"]


def environment(extra=None):
    return {name: value for name, value in os.environ.items() if not name.startswith("OPINERY_")} | (extra or {})


def opinery(*arguments, env=None, stdin=None, status=0):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=environment(env),
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def rows(*arguments, **options):
    return parse_lines(opinery(*arguments, "--format", "jsonl", **options).stdout)


def parse_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def sample(kind):
    return parse_lines((SAMPLE / f"{kind}.jsonl").read_text())


def write_lines(path, events):
    path.write_text("".join(json.dumps(event) + "\n" for event in events))
    return path
