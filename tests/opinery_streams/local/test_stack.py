import os
import signal
import socket
import subprocess
import sys

import pytest
from confluent_kafka import Consumer, Producer
from redis import Redis

from opinery.base.errors import OpineryError
from opinery_streams.local.service import free_port
from opinery_streams.local.stack import Stack

PARENT = """
import pathlib, signal, sys, time
from opinery_streams.local.stack import Stack
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
with Stack(pathlib.Path(sys.argv[1])) as stack:
    print(stack.kafka.pid, stack.redis.pid, flush=True)
    time.sleep(1000)
"""


def write(stack, value):
    producer = Producer({"bootstrap.servers": stack.kafka_address, "transactional.id": "writer"})
    producer.init_transactions()
    producer.begin_transaction()
    producer.produce("notes", value)
    producer.commit_transaction()
    with Redis.from_url(stack.redis_url) as redis:
        redis.rpush("notes", value)


def read(stack, count):
    consumer = Consumer(
        {
            "bootstrap.servers": stack.kafka_address,
            "group.id": "reader",
            "session.timeout.ms": 6000,
            "auto.offset.reset": "earliest",
        }
    )
    consumer.subscribe(["notes"])
    from_kafka = [message.value() for message in consumer.consume(count, timeout=60)]
    consumer.close()
    with Redis.from_url(stack.redis_url) as redis:
        return from_kafka, redis.lrange("notes", 0, -1)


def test_data_survives_a_kill_and_a_move_to_other_ports(tmp_path):
    data_dir = tmp_path / "données, of \\ mine"
    with Stack(data_dir) as stack:
        write(stack, b"first")
        for service in (stack.kafka, stack.redis):
            service.kill()
            stack.check()
            service.start()
        write(stack, b"second")
    with Stack(data_dir) as stack:
        assert read(stack, 2) == ([b"first", b"second"],) * 2


def test_a_data_folder_has_one_user_and_a_death_is_reported(tmp_path, eventually):
    with Stack(tmp_path) as stack:
        with pytest.raises(OpineryError, match="Another Opinery"), Stack(tmp_path):
            pass
        stack.check()
        os.kill(stack.redis.pid, signal.SIGKILL)
        with pytest.raises(OpineryError, match=r"(?s)Redis ended with status -9.*Ready to accept"):
            eventually(stack.check)


@pytest.mark.parametrize("service", ["kafka", "redis"])
def test_a_busy_port_says_what_to_do(service, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        stack = Stack(tmp_path, **{f"{service}_port": port})
        with pytest.raises(OpineryError, match=f":{port}.*OPINERY_{service.upper()}"), stack:
            pass


def test_a_file_is_no_data_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OpineryError, match="--data-dir"), Stack(tmp_path / "file"):
        pass


def test_a_failed_start_gives_the_cause_and_ends_the_other_server(tmp_path):
    manifest = tmp_path / "redis/appendonlydir/appendonly.aof.manifest"
    manifest.parent.mkdir(parents=True)
    manifest.write_text("damaged\n")
    stack = Stack(tmp_path)
    with pytest.raises(OpineryError, match=r"(?s)Redis ended.*manifest"), stack:
        pass
    assert stack.kafka.pid is None
    assert free_port(stack.kafka.port)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_parent(ending, tmp_path, eventually, group_members):
    argv = [sys.executable, "-c", PARENT, tmp_path]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, start_new_session=True) as parent:
        servers = [int(pid) for pid in parent.stdout.readline().split()]
        assert [pid in group_members(pid) for pid in servers] == [True, True]
        os.killpg(parent.pid, ending)  # as a terminal does
    eventually(lambda: not any(map(group_members, servers)))
    stopped_in_order = "ready to exit" in (tmp_path / "redis/server.log").read_text()
    assert stopped_in_order == (ending == signal.SIGINT)
