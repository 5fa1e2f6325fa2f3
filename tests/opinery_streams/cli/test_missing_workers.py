"""Commands tell the truth about whether a worker runs."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
import redis

from opinery_streams.downloads.process import Child
from opinery_streams.local.servers import Redis
from opinery_streams.store.workers import live_workers, sign_in, sign_out
from tests.support import command
from tests.support.deployment import wait_for

SECURITY = Path(__file__).parents[3] / "docs/security.md"


@pytest.fixture
def own_redis(tmp_path):
    server = Redis(tmp_path / "redis", None, print)
    server.start()
    yield server
    server.kill()


def test_a_worker_is_counted_while_redis_is_out_of_memory(deployment, own_redis):
    admin = redis.Redis("127.0.0.1", own_redis.port)
    rule = re.search("^ACL SETUSER worker .*", SECURITY.read_text(), re.MULTILINE)[0]
    admin.execute_command(*rule.replace("<p>", deployment.prefix).split())
    deployment.settings = replace(deployment.settings, redis=f"redis://worker:PASSWORD@127.0.0.1:{own_redis.port}")
    workers = f"{deployment.prefix}:_workers"
    admin.zadd(workers, {"long gone": 1})
    admin.config_set("maxmemory", 1)
    deployment.query(sign_in, "alive")
    assert deployment.query(live_workers) == ["alive"]
    assert admin.zrange(workers, 0, -1) == [b"alive"]
    deployment.query(sign_out, "alive")
    assert deployment.query(live_workers) == []


def test_a_wait_says_each_time_that_the_last_worker_has_ended(deployment, tmp_path):
    deployment.publish("comments", [{"id": "1", "photo": "p", "text": "Nice"}])
    log, environment = tmp_path / "status.log", command.environment(deployment.settings.as_environment())
    none, one = "No worker is running; waiting for one.", "A worker is running."

    def said():
        return re.findall(f"{none}|{one}", log.read_text())

    with Child([*command.COMMAND, "status", "--wait"], environment, log) as waiting:
        wait_for(lambda: said() == [none])
        deployment.query(sign_in, "idle")
        wait_for(lambda: said() == [none, one])
        deployment.query(sign_out, "idle")
        wait_for(lambda: said() == [none, one, none])
        deployment.start_worker()
        assert waiting.wait(60) == 0
