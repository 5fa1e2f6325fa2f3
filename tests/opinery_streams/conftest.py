import subprocess
import time

import pytest


@pytest.fixture
def eventually():
    """Waits for a condition. pytest-timeout ends a wait that would never end."""

    def wait(condition):
        while not (result := condition()):
            time.sleep(0.02)
        return result

    return wait


@pytest.fixture
def group_members():
    """Lists the live processes of a child's process group: the program, its guard and its descendants."""

    def members(group):
        table = subprocess.check_output(["ps", "-A", "-o", "pid=", "-o", "pgid=", "-o", "stat="], text=True)
        rows = map(str.split, table.splitlines())
        return [int(pid) for pid, pgid, state in rows if int(pgid) == group and not state.startswith("Z")]

    return members


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/opinery"
