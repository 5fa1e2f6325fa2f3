import os
import shlex

import pytest

from opinery_streams.downloads import programs


@pytest.mark.parametrize(
    ("name", "script", "is_taken"),
    [
        ("redis-server", "echo Redis server v=7.0.15 sha=00000000:0 bits=64", True),
        ("redis-server", "echo Redis server v=6.2.14 sha=00000000:0 bits=64", False),
        ("java", "echo openjdk 17.0.15 2025-04-15", True),
        ("java", "echo java 25 2025-09-16 LTS", True),
        ("java", "echo openjdk 11.0.22 2024-01-16", False),
        ("java", "echo Unable to locate a Java Runtime. >&2; exit 1", False),
    ],
)
def test_a_program_on_path_is_taken_only_if_recent(name, script, is_taken, tmp_path, monkeypatch):
    program = tmp_path / name
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(programs, "from_conda_forge", lambda *_: tmp_path / "installed")
    find = programs.java if name == "java" else programs.redis_server
    assert (find(print) == program) == is_taken


def test_maven_has_the_home_that_the_environment_names(tmp_path, monkeypatch):
    java, home = programs.java(print), tmp_path / "my home"
    maven = tmp_path / "mvn"
    settings = f"{shlex.quote(str(java))} -XshowSettings:properties -version 2> settings.txt"
    maven.write_text(f'#!/bin/sh\nif [ "$1" = --version ]; then echo Maven 3.9.9; else {settings}; fi\n')
    maven.chmod(0o755)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    (tmp_path / "java").symlink_to(java)  # its own folder may hold a real mvn
    assert f"user.home = {home}\n" in (programs.kafka_jars(tmp_path / "java", print) / "settings.txt").read_text()
