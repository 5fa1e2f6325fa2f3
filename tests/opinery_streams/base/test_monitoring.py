import json
import socket
from urllib.error import HTTPError
from urllib.request import urlopen

from prometheus_client.parser import text_string_to_metric_families

from opinery_streams.local.service import free_port
from tests.support.deployment import wait_for

HANGS_ON_A_WORD = """
import time
from opinery.analysis.analyzer import Analyzer
comments = Analyzer.comments
def faulty(self, batch):
    if any("hang" in comment.text for comment in batch):
        print("hanging", flush=True)
        time.sleep(SECONDS)
    return comments(self, batch)
Analyzer.comments = faulty
"""
CRASHES_WITH_TEXT = """
from opinery_streams.agents import events
def faulty(analyzer, bundle, *_):
    raise KeyError(bundle.slices)
events.examine = faulty
"""


def get(port, path, host="127.0.0.1"):
    try:
        with urlopen(f"http://{host}:{port}{path}") as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        return error.code, error.read().decode()
    except OSError:
        return None, ""


def metrics(port):
    families = text_string_to_metric_families(get(port, "/metrics")[1])
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_metrics_count_events_by_outcome(deployment):
    port, topic = free_port(), deployment.settings.topic("comments")
    deployment.start_worker("--monitor-port", str(port))
    wait_for(lambda: get(port, "/ready")[0] == 200)
    events = [
        {"id": "1", "photo": "p", "text": "Nice"},
        {"id": "2", "photo": "p", "text": ""},
        {"id": "3", "deleted": True},
    ]
    deployment.publish("comments", [*events, {"id": "4"}])
    deployment.settle()
    wait_for(lambda: metrics(port).get(("opinery_dead_letters",)) == 1 and metrics(port)["opinery_lag", topic] == 0)
    found = metrics(port)
    assert [found["opinery_events_total", name, topic] for name in ("applied", "skipped", "deleted", "dead")] == [1] * 4
    assert found["opinery_batch_seconds_count", topic] >= 1
    assert found["opinery_results_age_seconds", "ranking"] == 0
    assert found["opinery_kafka_losses",] == 0
    assert found["opinery_ready",] == 1


def test_a_worker_exports_nothing_of_the_deployment_before_it_has_measured_it(deployment):
    port = free_port()
    deployment.start_worker("--monitor-port", str(port), "--redis", f"redis://127.0.0.1:{free_port()}")
    found = wait_for(lambda: metrics(port))
    assert {name for name, *_ in found if name.startswith("opinery_")} == {"opinery_ready"}


def test_probes_listen_on_ipv6(deployment):
    with socket.create_server(("::1", 0), family=socket.AF_INET6) as probe:
        port = probe.getsockname()[1]
        refused = deployment.opinery("worker", "--monitor-host", "::1", "--monitor-port", port, status=1)
        assert f"port {port} of ::1 (Address already in use)" in refused.stderr
    deployment.start_worker("--monitor-host", "::1", "--monitor-port", str(port))
    wait_for(lambda: get(port, "/live", "[::1]") == (200, "ok\n"))


def test_a_stuck_worker_fails_its_probes_and_ends(deployment):
    port = free_port()
    worker = deployment.start_worker(
        "--monitor-port", str(port), "--stuck-after", "4", patch=HANGS_ON_A_WORD.replace("SECONDS", "600")
    )
    wait_for(lambda: get(port, "/ready")[0] == 200)
    deployment.publish("comments", [{"id": "1", "photo": "p", "text": "hang"}])
    wait_for(lambda: get(port, "/live")[0] == 503)
    status, why = get(port, "/ready")
    assert (status, ".comments" in why) == (503, True)
    assert worker.wait(30) == 1


def test_a_worker_is_alive_but_not_ready_while_redis_is_down(deployment):
    port = free_port()
    deployment.start_worker("--monitor-port", str(port), "--stuck-after", "3")
    wait_for(lambda: get(port, "/ready")[0] == 200)
    deployment.stack.redis.stop()
    try:
        wait_for(lambda: deployment.logs().count("upkeep: ") > 6)
        assert (get(port, "/live")[0], get(port, "/ready")[0]) == (200, 503)
    finally:
        deployment.stack.redis.start()
    wait_for(lambda: get(port, "/ready")[0] == 200)


def test_sigterm_finishes_the_batch(deployment):
    worker = deployment.start_worker(patch=HANGS_ON_A_WORD.replace("SECONDS", "1.5"))
    deployment.publish("comments", [{"id": "1", "photo": "p", "text": "hang"}])
    wait_for(lambda: "hanging" in deployment.logs())
    assert worker.stop(timeout=10) == 0
    assert deployment.rows("status")[0]["lag"] == 0


def test_sigterm_ends_a_worker_whose_batch_will_not_finish(deployment):
    worker = deployment.start_worker(patch=HANGS_ON_A_WORD.replace("SECONDS", "600"))
    deployment.publish("comments", [{"id": "1", "photo": "p", "text": "hang"}])
    wait_for(lambda: "hanging" in deployment.logs())
    assert worker.stop(timeout=10) == 0
    assert deployment.rows("status")[0]["lag"] == 1


def test_a_crash_is_logged_as_json_without_event_text_and_fails_the_worker(deployment):
    worker = deployment.start_worker("--log-format", "json", patch=CRASHES_WITH_TEXT)
    deployment.publish("comments", [{"id": "1", "photo": "p", "text": "confidential"}])
    assert worker.wait(60) == 1
    log = (deployment.folder / "worker-0.log").read_text()
    entries = [json.loads(line) for line in log.splitlines()]
    assert any(entry["level"] == "CRITICAL" and entry["error"].endswith("KeyError") for entry in entries)
    assert "confidential" not in log
