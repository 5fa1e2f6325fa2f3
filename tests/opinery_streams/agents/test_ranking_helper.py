import os
import signal

from tests.support.deployment import wait_for

# Every domain counts as large. The first helper is killed as it starts, and each later one is named in the log.
KILLS_ITS_FIRST_HELPER = """
import os, signal
from multiprocessing import util
from opinery_streams.agents import ranking
ranking._MOST_LINKS_IN_PROCESS = -1
spawn, helpers = util.spawnv_passfds, []
def watched(path, arguments, fds):
    pid = spawn(path, arguments, fds)
    if "--multiprocessing-fork" in arguments:
        if not helpers:
            os.kill(pid, signal.SIGKILL)
        helpers.append(pid)
        print("helper", pid, flush=True)
    return pid
util.spawnv_passfds = watched
"""


def test_a_worker_goes_on_ranking_when_its_helper_process_is_killed(deployment):
    worker = deployment.start_worker(patch=KILLS_ITS_FIRST_HELPER)
    deployment.publish("reviews", [{"id": "1", "domain": "printer", "text": "It uses a lot of ink."}])
    deployment.assert_equals_batch()

    _, second = [int(line.split()[1]) for line in deployment.logs().splitlines() if line.startswith("helper ")]
    os.kill(second, signal.SIGKILL)
    deployment.publish("reviews", [{"id": "2", "domain": "printer", "text": "It wastes a lot of paper."}])
    deployment.assert_equals_batch()
    wait_for(lambda: deployment.logs().count("the helper process ended") == 2)
    assert worker.poll() is None
