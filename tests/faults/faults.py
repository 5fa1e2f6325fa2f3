"""The faults. Each strikes a `Rig`, and returns once what it broke is there to be used again."""

import os
import secrets
import shutil
import signal
import time
from contextlib import contextmanager, suppress

from confluent_kafka import OFFSET_END, TopicPartition
from confluent_kafka.admin import NewPartitions

from opinery.analysis.analyzer import Analyzer
from opinery.base.events import KINDS
from opinery_streams.agents.consumer import SESSION_SECONDS
from opinery_streams.operations.offsets import input_logs, lag_by_topic
from opinery_streams.operations.status import read_status
from opinery_streams.store.positions import read_positions
from tests.faults.rig import PATIENCE_SECONDS
from tests.support.histories import untidy

_FROZEN_SECONDS = SESSION_SECONDS + 3  # past its place in the group, and past its leases


def kill_at(step, rig):
    rig.spring(step, "kill").wait()
    rig.add_worker()


def freeze_at(step, rig):
    worker = rig.spring(step, "freeze")
    time.sleep(_FROZEN_SECONDS)
    wake(worker)


def lose_reply(reply, rig):
    rig.spring(reply, "lose")


def kill_worker(rig):
    rig.take_worker().kill()
    rig.add_worker()


def kill_worker_and_time_the_handover(rig):
    rig.wait_for_workers()
    rig.take_worker().kill()
    killed = time.monotonic()
    with rig.quiet():
        for kind in KINDS:
            for partition in partitions(rig, kind):
                rig.produce(kind, {"id": "nobody", "deleted": True}, partition=partition)
    rig.flush()
    logs = rig.run(lambda cluster, _: input_logs(cluster))
    rig.wait_for(lambda: not lag_by_topic(logs, rig.query(read_positions)).total())
    rig.handovers.append(time.monotonic() - killed)
    rig.add_worker()


def freeze_worker(rig):
    worker = rig.take_worker()
    freeze(worker)
    time.sleep(_FROZEN_SECONDS)
    wake(worker)
    rig.give_back(worker)


def join_and_leave(rig):
    leaving = rig.take_worker()
    rig.add_worker()
    assert leaving.stop() in {0, -signal.SIGKILL}  # a trap may catch it on its way out


def kill_redis(rig):
    rig.stack.redis.kill()
    time.sleep(rig.rng.uniform(0, 2))
    rig.stack.redis.start()


def exhaust_redis(rig):
    rig.redis.config_set("maxmemory", 1)
    time.sleep(rig.rng.uniform(1, 7))
    rig.redis.config_set("maxmemory", 0)


def freeze_redis(rig):
    freeze_server(rig.stack.redis, rig.rng.uniform(2, 12))


def empty_redis(rig):
    rig.redis.flushall()


def take_snapshot(rig):
    rig.redis.save()
    rig.snapshot = (rig.stack.redis.folder / "dump.rdb").read_bytes()


def restore_redis(rig):
    rig.stack.redis.kill()
    folder = rig.stack.redis.folder / "appendonlydir"
    shutil.rmtree(folder)
    folder.mkdir()
    (folder / "appendonly.aof.1.base.rdb").write_bytes(rig.snapshot)
    (folder / "appendonly.aof.manifest").write_text("file appendonly.aof.1.base.rdb seq 1 type b\n")
    rig.stack.redis.start()


def after_rescore(fault, rig):
    """To a model that only Kafka holds, since its folder goes at once."""
    model, folder = rig.analyzer.model, rig.folder / "model"
    word = rig.rng.choice([b"great\t-1\n", b"great\t1\n"])
    model = model.with_files({"orientations.tsv": model.content("orientations.tsv") + word})
    model.save(folder)
    rig.opinery("rescore", "--model", folder, "--execute")
    shutil.rmtree(folder)
    rig.analyzer = Analyzer(model)
    rig.check()
    fault(rig)


def restart_kafka(rig):
    rig.stack.kafka.stop()
    rig.stack.kafka.start()


def kill_kafka(rig):
    rig.stack.kafka.kill()
    rig.stack.kafka.start()


def freeze_kafka(rig):
    freeze_server(rig.stack.kafka, 20)  # past the clients' timeouts


def add_partition(rig):
    kind = rig.rng.choice(KINDS)
    with rig.quiet():
        wanted = len(partitions(rig, kind)) + 1
        _done(rig.admin.create_partitions([NewPartitions(rig.settings.topic(kind), wanted)]))
        rig.wait_for(lambda: len(partitions(rig, kind)) == wanted)
        rig.connect()


def abort_transaction(rig):
    with _transaction(rig, {kind: untidy(kind, rig.rng, size=50) for kind in KINDS}) as producer:
        producer.abort_transaction(PATIENCE_SECONDS)


def hold_transaction_open(rig):
    name = secrets.token_hex(4)
    events = [{"id": f"{name}-{n}", "photo": name, "text": "Lovely colours"} for n in range(20)]
    with _transaction(rig, {"comments": events}) as producer:
        time.sleep(rig.rng.uniform(1, 4))
        producer.commit_transaction(PATIENCE_SECONDS)
    with rig.quiet():
        rig.history["comments"] += events


def abandon_transaction(rig):
    """Its producer is gone, so its partitions wait until Kafka aborts it."""
    with _transaction(rig, {"comments": untidy("comments", rig.rng, size=50)}, transaction_timeout_ms=5000):
        pass


def remake_scores_topic(rig):
    remake_topic(rig, "scores")


def remake_input_topic(rig):
    kind = rig.rng.choice(KINDS)
    with rig.quiet():
        rig.settle(PATIENCE_SECONDS)  # what is unread goes with the topic
        remake_topic(rig, kind)
        rig.connect()
    wait_for_report(rig, f"{rig.settings.topic(kind)}, partition 0: the topic was deleted and made again")


def expire_unread_offsets(rig):
    kind = rig.rng.choice(KINDS)
    topic = rig.settings.topic(kind)
    with rig.quiet():
        rig.settle(PATIENCE_SECONDS)
        with all_frozen(rig):
            time.sleep(0.5)  # for the fetches that Kafka is holding to be answered
            for event in untidy(kind, rig.rng, size=10):
                rig.produce(kind, event, partition=0)
            rig.flush()
            (deleted,) = _done(rig.admin.delete_records([TopicPartition(topic, 0, OFFSET_END)]))
    end = deleted.low_watermark
    wait_for_report(rig, f"offsets {end - 10:,} to {end - 1:,} expired before they were read")


def remake_topic(rig, name):
    delete_topic(rig, name)
    rig.wait_for(lambda: describe(rig, name))  # the workers make it again


def delete_topic(rig, name):
    old = describe(rig, name)
    _done(rig.admin.delete_topics([rig.settings.topic(name)]))
    rig.wait_for(lambda: describe(rig, name) != old)


def wait_for_report(rig, words):
    rig.wait_for(lambda: words in rig.logs() and any(words in each for each in rig.run(read_status).warnings))


def describe(rig, name):
    topic = rig.settings.topic(name)
    return rig.run(lambda cluster, _: cluster.describe([topic])).get(topic)


def partitions(rig, name):
    return [each.partition for each in describe(rig, name).partitions]


def freeze(worker):
    _signal(worker, signal.SIGSTOP)


def wake(worker):
    time.sleep(0.2)  # one that has just said that it freezes may not have stopped yet
    _signal(worker, signal.SIGCONT)


def _signal(worker, number):
    if worker.poll() is None:  # a trap may have killed it
        with suppress(ProcessLookupError):
            os.kill(worker.pid, number)


@contextmanager
def all_frozen(rig):
    for worker in rig.running():
        freeze(worker)
    yield
    for worker in rig.running():
        wake(worker)


@contextmanager
def _transaction(rig, batches, **options):
    producer = rig.producer(transactional_id=secrets.token_hex(4), **options)
    producer.init_transactions(PATIENCE_SECONDS)
    producer.begin_transaction()
    for kind, events in batches.items():
        for event in events:
            rig.produce(kind, event, producer)
    assert producer.flush(PATIENCE_SECONDS) == 0
    yield producer


def freeze_server(server, seconds):
    os.kill(server.pid, signal.SIGSTOP)
    time.sleep(seconds)
    os.kill(server.pid, signal.SIGCONT)


def _done(futures):
    return [future.result(PATIENCE_SECONDS) for future in futures.values()]
