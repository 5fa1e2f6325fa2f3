import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from opinery.base.errors import OpineryError
from opinery_streams.downloads.cache import Download

pytestmark = pytest.mark.usefixtures("empty_cache")

THING = Download("thing", "a thing", "bring your own")


def fetch(script, report=print):
    return THING.fetch(["sh", "-c", script], report)


def test_callers_at_the_same_time_download_once(tmp_path):
    with ThreadPoolExecutor() as pool:
        folders = set(pool.map(fetch, [f"sleep 0.2; echo run >> '{tmp_path}/runs'"] * 4))
    assert folders == {THING.folder}
    assert (tmp_path / "runs").read_text() == "run\n"


def test_a_cached_download_is_silent():
    lines = []
    fetch("true", lines.append)
    fetch("false", lines.append)
    assert len(lines) == 1


def test_a_failure_says_what_to_do_and_keeps_the_details(empty_cache):
    with pytest.raises(OpineryError, match=r"Can't download a thing .*thing\.log.*bring your own"):
        fetch("echo no route; false")
    assert (empty_cache / "thing.log").read_text() == "no route\n"
    assert not THING.complete


def test_a_download_cut_short_by_a_kill_starts_afresh():
    script = f"""
from opinery_streams.downloads.cache import Download
{THING!r}.fetch(["sh", "-c", "touch half; kill -9 $PPID; sleep 1000"], print)
"""
    subprocess.run([sys.executable, "-c", script], check=False)
    assert (THING.folder / "half").exists()
    assert [path.name for path in fetch("touch whole").glob("[!.]*")] == ["whole"]


def test_an_unusable_cache_says_how_to_move_it(empty_cache):
    empty_cache.parent.touch()
    with pytest.raises(OpineryError, match="XDG_CACHE_HOME"):
        fetch("true")
