"""Faults in which Redis or Kafka drops data by its own rules: eviction, compaction, and a partition's lost end."""

import json
import secrets
import shutil
import time
from contextlib import contextmanager

from tests.faults.rig import PATIENCE_SECONDS
from tests.support import compaction


@contextmanager
def no_workers(rig):
    running = rig.running()
    for worker in running:
        worker.stop()
    yield
    for _ in running:
        rig.add_worker()


def evict(rig):
    """Some of the deployment's keys go, with whatever else Redis picks."""
    pattern = f"{rig.prefix}:[pl]*"
    before = set(rig.redis.scan_iter(pattern, 5000))
    rig.redis.config_set("maxmemory-policy", "allkeys-random")
    limit = rig.redis.info("memory")["used_memory"]
    while before <= set(rig.redis.scan_iter(pattern, 5000)):
        rig.redis.config_set("maxmemory", limit := limit - 20_000)
        time.sleep(0.01)
    rig.redis.config_set("maxmemory", 0)
    rig.redis.config_set("maxmemory-policy", "noeviction")


def evict_keys(rig):
    with no_workers(rig):
        evict(rig)


def evict_keys_and_restart_redis(rig):
    """Which resets Redis's own count of evictions."""
    with no_workers(rig):
        evict(rig)
        rig.stack.redis.stop()
        rig.stack.redis.start()


def expire_tombstones(rig):
    """The workers never see them. The topic is compacted for good, so a rebuild reads fewer events from then on."""
    name = secrets.token_hex(4)
    events = [{"id": f"{name}-{number}", "photo": name, "text": "Lovely colours"} for number in range(10)]
    with rig.quiet():
        rig.publish("comments", events)
        rig.settle(PATIENCE_SECONDS)
        with no_workers(rig):
            rig.history["comments"] += [{"id": event["id"], "deleted": True} for event in events[:6]]
            rig.send("comments", [{"key": event["id"], "value": None} for event in events[:6]])
            compaction.configure(rig, "comments", compaction.AT_ONCE)
            compaction.compact_until(rig, "comments", compaction.has_no_tombstone)
            compaction.configure(rig, "comments", compaction.NEVER)


@contextmanager
def losing_the_end(rig, topic, partition):
    """What the partition gains in the block is gone after it, as after a power cut. For one broker."""
    kafka = rig.stack.kafka
    folder = kafka.folder / "data" / f"{rig.settings.topic(topic)}-{partition}"
    copy = shutil.copytree(folder, rig.folder / secrets.token_hex(4))
    yield
    kafka.kill()
    shutil.rmtree(folder)
    shutil.move(copy, folder)
    kafka.start()


def send_to_first_partition(rig, events, **place):
    rig.history["comments"] += events
    rig.send("comments", [{"key": each["id"], "value": json.dumps(each), "partition": 0, **place} for each in events])
