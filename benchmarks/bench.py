"""What every part needs: made-up events from real text, deployments, and clocks."""

import gzip
import json
import os
import random
import re
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import redis

from opinery_streams import Client, Settings
from opinery_streams.local.deployment import start_worker

OPINERY = [sys.executable, "-m", "opinery_streams"]
PEERS = Path(__file__).parent / "peers"


class Bench:
    def __init__(self, folder, stack, files, scale):
        self.folder, self.stack, self.files, self._scale = folder, stack, files, scale
        self.redis = redis.Redis.from_url(stack.redis_url)
        self.rows = cache(self._rows)

    def size(self, count):
        return max(10, round(count * self._scale))

    def comments(self, count, photos=None, seed=0):
        """Pairs of real sentences, none twice, in random order, with authors and times. Ten to a photo."""
        rng = random.Random(seed)
        return [
            {
                "id": f"{seed}-{number:012}",
                "photo": str(10**10 + rng.randrange(photos or count // 10)),
                "text": text,
                "author": f"user{rng.randrange(count)}",
                "time": 1_700_000_000 + number,
            }
            for number, text in enumerate(self._paired("comments", count, 2, rng))
        ]

    def reviews(self, count, domains=14, seed=0):
        """Four real sentences each."""
        rng = random.Random(seed)
        return [
            {
                "id": f"{seed}-{number:012}",
                "domain": f"domain{rng.randrange(domains)}",
                "product": f"product{rng.randrange(100)}",
                "text": text,
                "time": 1_700_000_000 + 100 * number,
            }
            for number, text in enumerate(self._paired("reviews", count, 4, rng))
        ]

    def write(self, events):
        path = self.folder / f"{secrets.token_hex(4)}.jsonl"
        path.write_text("".join(json.dumps(event) + "\n" for event in events))
        return path

    @contextmanager
    def deployment(self):
        settings = Settings(self.stack.kafka_address, self.stack.redis_url, f"b{secrets.token_hex(4)}")
        with Client(settings) as client:
            yield client
        self.redis.flushall()

    @contextmanager
    def worker(self, client):
        with start_worker(client.settings, log=self.folder / "worker.log") as worker:
            yield worker

    def _rows(self, kind):
        return [
            json.loads(line)
            for path in self.files[kind]
            for line in (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8")
        ]

    def _paired(self, kind, count, length, rng):
        sentences = [part for row in self.rows(kind) for part in re.split(r"(?<=[.!?])\s+", row["text"]) if part]
        texts = {}
        while len(texts) < count:
            texts[" ".join(rng.choices(sentences, k=length))] = None
        return texts


def timed(command, env=None, *, one_core=False):
    """Wall-clock seconds, start-up included."""
    pin = (lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})) if one_core else None
    started = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), env=os.environ | (env or {}), capture_output=True, text=True, preexec_fn=pin
    )
    assert not done.returncode, done.stderr
    return time.perf_counter() - started


def seconds_for(work, times=1):
    """The median."""
    spans = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        spans.append(time.perf_counter() - started)
    return percentile(spans, 50)


def percentile(values, percent):
    return sorted(values)[min(len(values) - 1, len(values) * percent // 100)]


def wait_for(condition):
    while not condition():
        time.sleep(0.01)


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
