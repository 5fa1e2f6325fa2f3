"""One worker on a backlog, from its first batch to its last update."""

import os
import sys
import time
from typing import NamedTuple

from benchmarks.bench import OPINERY, PEERS, cpu_seconds, peak_megabytes, timed, wait_for
from opinery_streams.downloads.process import Child


class Run(NamedTuple):
    rate: float
    worker: float  # CPU microseconds an event
    redis: float
    kafka: float
    megabytes: float
    redis_bytes: float  # an event

    def __str__(self):
        return f"{self.rate:,.0f} events/s, {self.megabytes:.0f} MB"


def drain(bench, kind, events, then=None):
    with bench.deployment() as client:
        client.publish(kind, iter(events))
        empty = bench.redis.info("memory")["used_memory"]
        with bench.worker(client) as worker:
            wait_for(lambda: bench.redis.exists(f"{client.settings.prefix}:_positions"))
            pids = worker.pid, bench.stack.redis.pid, bench.stack.kafka.pid
            started, before = time.perf_counter(), list(map(cpu_seconds, pids))
            client.wait()
            span = time.perf_counter() - started
            used = [(cpu_seconds(pid) - earlier) * 1e6 / len(events) for pid, earlier in zip(pids, before, strict=True)]
            stored = (bench.redis.info("memory")["used_memory"] - empty) / len(events)
            run = Run(len(events) / span, *used, peak_megabytes(worker.pid), stored)
            return (run, then(client)) if then else run


def peer_rate(bench, kind, events, scorer):
    with bench.deployment() as client:
        client.publish(kind, iter(events))
        env = os.environ | client.settings.as_environment() | {"PEER_KIND": kind, "PEER_SCORER": scorer}
        with Child([sys.executable, PEERS / "stock_faust.py"], env, bench.folder / "peer.log", bench.folder) as peer:

            def done():
                assert peer.poll() is None, (bench.folder / "peer.log").read_text()
                return int(bench.redis.get(f"{client.settings.prefix}:done") or 0)

            wait_for(done)
            started, first = time.perf_counter(), done()
            wait_for(lambda: done() >= len(events))
            return (len(events) - first) / (time.perf_counter() - started)


def backlog(bench):
    def rescore(client):
        return timed([*OPINERY, "rescore", "--execute"], client.settings.as_environment())

    for kind in "comments", "reviews":
        events = getattr(bench, kind)(bench.size(300_000))
        ours, rescoring = drain(bench, kind, events, rescore)
        for scorer, name, share in ("vader", "VADER", 1), ("spacy", "spaCy (on a thirtieth)", 30):
            theirs = peer_rate(bench, kind, events[: max(3000, len(events) // share)], scorer)
            what = f"the stream, {len(events):,} {kind}" if share == 1 else "the same"
            yield (
                what,
                f"{ours.rate:,.0f} events/s",
                f"stock Faust with {name}: {theirs:,.0f}",
                f"{ours.rate / theirs:.1f}x",
            )
        yield "CPU time an event", f"worker {ours.worker:.1f} µs, Redis {ours.redis:.1f}, Kafka {ours.kafka:.1f}"
        yield "Redis memory", f"{ours.redis_bytes:.0f} bytes an event"
        yield "`rescore` of those", f"{rescoring:.1f} s"


def growth(bench):
    count = bench.size(100_000)
    shapes = {
        "spread out": lambda number: {},
        "half on one photo": lambda number: {"photo": "hot"} if number % 2 else {},
        "all by one author on one photo": lambda number: {"photo": "hot", "author": "keen", "time": 2 * 10**9 - number},
    }
    many = bench.comments(10 * count)
    for name, change in shapes.items():
        sizes = (count // 10, count) if "author" in name else (count, 10 * count)
        inputs = (many if size == len(many) else bench.comments(size) for size in sizes)
        small, large = (drain(bench, "comments", [e | change(n) for n, e in enumerate(each)]) for each in inputs)
        yield f"{sizes[1]:,} comments, {name}", str(large), f"a tenth: {small}", f"{large.rate / small.rate:.1f}x"


def publish(bench):
    count = bench.size(300_000)
    path = bench.write(bench.comments(count))
    with bench.deployment() as client:
        client.hide("creates the topics")
        ours = timed([*OPINERY, "publish", "comments", path], client.settings.as_environment())
        theirs = timed(
            [sys.executable, PEERS / "aiokafka_file.py", client.settings.kafka, client.settings.topic("comments"), path]
        )
    yield (
        f"`publish`, {count:,} comments",
        f"{ours:.1f} s",
        f"aiokafka alone: {theirs:.1f} s",
        f"{ours / theirs:.1f}x its time",
    )


PARTS = backlog, growth, publish
