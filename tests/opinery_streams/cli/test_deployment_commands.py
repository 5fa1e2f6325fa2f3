import json
import signal
import socket
import subprocess

import pytest

from opinery_streams.downloads.process import Child
from opinery_streams.local.service import free_port
from tests.support.command import COMMAND, SAMPLE, environment, opinery, rows, sample, write_lines
from tests.support.deployment import wait_for
from tests.support.web import Server

REVIEWS, COMMENTS = SAMPLE / "reviews.jsonl", SAMPLE / "comments.jsonl"


def test_top_prints_what_analyze_prints(deployment):
    deployment.start_worker()
    deployment.opinery("publish", "reviews", REVIEWS, REVIEWS)
    deployment.opinery("publish", "comments", COMMENTS)
    deployment.opinery("status", "--wait", "--timeout", 60)
    region = sample("comments")[0]["region"].upper()
    for ranking, kind, file, flags in [
        ("photos", "comments", COMMENTS, ["-n", 5]),
        ("photos", "comments", COMMENTS, ["-n", 3, "--by", "gs", "--worst", "--region", region]),
        ("photos", "comments", COMMENTS, ["-n", 5, "--worst", "--min-comments", 6]),
        ("resources", "reviews", REVIEWS, ["-n", 4]),
        ("resources", "reviews", REVIEWS, ["-n", 2, "--domain", "Car", "--worst"]),
        (
            "products",
            "reviews",
            REVIEWS,
            ["--all", "--domain", "printer", "--resource", "Ink,paper", "--worst"],
        ),
    ]:
        assert deployment.rows("top", ranking, *flags) == rows("analyze", kind, file, *flags) != []
    assert "no review has the domain" in deployment.opinery("top", "resources", "--domain", "x", status=1).stderr


def test_ties_at_the_cut_go_by_name(deployment):
    deployment.start_worker()
    deployment.publish("comments", [{"id": photo, "photo": photo, "text": "Nice shot"} for photo in "dbeac"])
    deployment.settle()
    for flags in [], ["--worst"]:
        assert [row["photo"] for row in deployment.rows("top", "photos", "-n", 2, *flags)] == ["a", "b"]


def test_delete_hide_and_unhide(deployment, tmp_path):
    def counts():
        deployment.settle()
        return {row["photo"]: row["comments"] for row in deployment.rows("top", "photos")}

    deployment.start_worker()
    comments = [{"id": p + a, "photo": p, "author": a, "text": "Lovely light"} for p in "pq" for a in "abc"]
    deployment.opinery("publish", "comments", write_lines(tmp_path / "comments.jsonl", comments))
    deployment.send("comments", [{"value": json.dumps({"photo": "r", "author": "a", "text": "Nice"})}])
    assert counts() == {"p": 3, "q": 3, "r": 1}
    assert "Deleted 3 comments" in deployment.opinery("delete", "comments", "--author", "a").stderr
    deployment.opinery("delete", "comments", "pb")
    deployment.opinery("hide", "q")
    assert counts() == {"p": 1}
    assert deployment.last_updates()["photo:q"]["deleted"] is True
    deployment.opinery("unhide", "q")
    assert counts() == {"p": 1, "q": 2}


def test_watch_prints_new_updates_and_with_from_start_old_ones(deployment):
    def first_update(*flags, then=()):
        with subprocess.Popen(
            [*COMMAND, "watch", "--format", "jsonl", *flags],
            env=environment(deployment.settings.as_environment()),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as watch:
            assert b"Watching" in watch.stderr.readline()
            deployment.publish("comments", list(then))
            update = json.loads(watch.stdout.readline())
            watch.send_signal(signal.SIGINT)
        assert watch.returncode == 0
        return update["photo"]

    deployment.start_worker()
    deployment.publish("comments", [{"id": "1", "photo": "old", "text": "Nice"}])
    deployment.settle()
    assert first_update("--from-start") == "old"
    assert first_update(then=[{"id": "2", "photo": "new", "text": "Nice"}]) == "new"


def test_waiting_with_no_worker_times_out(deployment):
    deployment.publish("comments", [{"id": "1", "photo": "p", "text": "Nice"}])
    assert "did not catch up" in deployment.opinery("status", "--wait", "--timeout", 0.5, status=1).stderr


@pytest.mark.parametrize(("arguments", "service"), [(["top", "photos"], "Redis"), (["hide", "p"], "Kafka")])
def test_a_missing_service_gets_one_line_without_the_password(arguments, service):
    nowhere = f"127.0.0.1:{free_port()}"
    done = opinery(*arguments, "--kafka", nowhere, "--redis", f"redis://:hunter2@{nowhere}/0", status=1)
    (line,) = done.stderr.splitlines()
    assert f"can't use {service} at {nowhere}" in line
    assert "hunter2" not in line


def test_demo_can_stay_up_with_the_dashboard(tmp_path):
    with Child([*COMMAND, "demo", "--keep"], environment(), tmp_path / "demo.log") as demo:
        assert "printer" in Server(tmp_path / "demo.log").get("domains")["rows"]
        wait_for(lambda: "Still running" in (tmp_path / "demo.log").read_text())
        assert demo.stop() == 0


def test_demo_streams_the_sample():
    printed = opinery("demo").stdout
    assert rows("analyze", "comments", COMMENTS)[0]["photo"] in printed
    assert "Most blamed for" in printed
    assert ["printer", "ink"] in [line.split()[:2] for line in printed.splitlines()]


def test_up_keeps_its_data_and_leaves_nothing_running(tmp_path):
    ports = free_port(), free_port()
    env = {"OPINERY_KAFKA": f"127.0.0.1:{ports[0]}", "OPINERY_REDIS": f"redis://127.0.0.1:{ports[1]}/0"}
    for flags, stop in ([], signal.SIGINT), (["--services-only"], signal.SIGTERM):
        log = tmp_path / "up.log"
        command = [*COMMAND, "up", "--data-dir", tmp_path / "data", *flags]
        with log.open("w") as errors, subprocess.Popen(command, env=environment(env), stderr=errors) as up:
            try:
                wait_for(lambda log=log: "Ready" in log.read_text())
                if not flags:
                    opinery("publish", "comments", COMMENTS, env=env)
                opinery("status", "--wait", "--timeout", 60, env=env)
                if flags:
                    assert "dashboard" not in log.read_text()
                else:
                    assert Server(log).get("photos", limit=3)["rows"] == rows("top", "photos", "-n", 3, env=env)
                assert rows("top", "photos", "-n", 3, env=env) == rows("analyze", "comments", COMMENTS, "-n", 3)
            finally:
                up.send_signal(stop)
        assert up.returncode == 0
        for port in ports:
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection(("127.0.0.1", port))
