"""The released Opinery and today's, each used only as a user would use it."""

import json
import os
import re
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from functools import cache
from pathlib import Path

RELEASE = "ed53ef0"  # 0.1.0
ROOT = Path(__file__).parents[2]


def git(*arguments):
    return subprocess.check_output(["git", "-C", ROOT, *map(str, arguments)])


@cache
def released_file(path):
    return git("show", f"{RELEASE}:{path}").decode()


def section(page, title):
    return page.split(f"# {title}\n")[1].split("\n#")[0]


def released_section(name, title):
    return section(released_file(f"docs/{name}"), title)


def table_rows(text):
    """The cells of each row that starts with code."""
    return [re.split(r"(?<!\\)\|", line)[1:-1] for line in text.splitlines() if line.startswith("| `")]


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def install_release(folder):
    """Returns its Python. That sees our libraries but not our Opinery, so pip adds only what 0.1.0 misses."""
    archive, constraints, venv = folder / "opinery.tar", folder / "constraints.txt", folder / "venv"
    git("archive", "--prefix=opinery/", "--output", archive, RELEASE)
    constraints.write_text(released_file("constraints.txt"))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": venv}))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    release = Version(venv / "bin/python", folder, isolated=True)
    release.python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", constraints, archive)
    found = release.python("-c", "import opinery as a, opinery_streams as b; print(a.__file__, b.__file__, sep='\\n')")
    assert [Path(file).parents[1].resolve() for file in found.splitlines()] == [packages.resolve()] * 2
    return venv / "bin/python"


class Version:
    """If `isolated`, no variable can lead its Python to other code."""

    def __init__(self, interpreter, folder, variables=None, *, isolated=False):
        self.interpreter, self.folder = interpreter, folder
        dropped = ("OPINERY_", "PYTHON") if isolated else "OPINERY_"
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(dropped)} | (variables or {})

    def python(self, *arguments, stdin=None):
        command = [self.interpreter, *map(str, arguments)]
        done = subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", cwd=self.folder, env=self.environment
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def ask(self, question, *arguments):
        """One of the functions of program.py, in a process of its own."""
        program = Path(__file__).with_name("program.py")
        return json.loads(self.python("-P", program, question, stdin=json.dumps(arguments)))

    @contextmanager
    def running(self, *arguments):
        """Yields a function that fails if the command has ended, and else returns what it has said."""
        log = self.folder / f"{arguments[0]}-{len(list(self.folder.glob('*.log')))}.log"
        command = [self.interpreter, "-m", "opinery_streams", *map(str, arguments)]
        with log.open("w") as file:
            process = subprocess.Popen(command, stdout=file, stderr=file, cwd=self.folder, env=self.environment)

        def said():
            assert process.poll() is None, log.read_text()
            return log.read_text()

        try:
            yield said
        finally:
            process.terminate()
            try:
                process.wait(60)
            finally:
                process.kill()
                print(f"{log.name}:\n{log.read_text()}")
