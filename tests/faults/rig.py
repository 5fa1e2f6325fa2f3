"""A deployment under steady, untidy traffic, with workers that can be trapped and that are replaced when killed."""

import json
import random
import signal
import threading
from contextlib import ExitStack, contextmanager
from itertools import count

from confluent_kafka.admin import AdminClient

from opinery.base.events import KINDS
from opinery_streams.operations.status import read_status
from opinery_streams.store.workers import live_workers
from tests.faults import traps
from tests.support.deployment import Deployment, shipped_analyzer, wait_for
from tests.support.histories import untidy

PATIENCE_SECONDS = 150  # whatever takes longer has hung
_TICK_SECONDS = 0.25


class Rig(Deployment):
    def __init__(self, stack, folder, seed=0):
        super().__init__(stack, folder)
        self.rng = random.Random(seed)
        self.admin = AdminClient(self._client)
        self.analyzer = shipped_analyzer()
        self.snapshot = None
        self.handovers = []  # seconds from a kill until every partition had moved on
        self.bad_events = 0
        self.traps = folder / "traps"
        self.traps.mkdir(parents=True)
        self._untouched = []  # workers that no fault is busy with
        self._fleet = threading.Lock()
        self._publishing = threading.RLock()
        self._ticks = count()
        self._traffic_rng = random.Random(seed)
        self._failures = []
        self.create_topics()
        self.connect()

    def __exit__(self, *error):
        ExitStack.__exit__(self, *error)  # the logs are too long to print

    def connect(self):
        self._producer = self.producer(message_timeout_ms=0, allow_auto_create_topics=False)

    def add_worker(self, patch=""):
        with self._fleet:
            worker = self.start_worker(patch=f"{traps.patch(self.traps)}\n{patch}")
            self._untouched.append(worker)
        return worker

    def running(self):
        return [worker for worker in self.workers if worker.poll() is None]

    def take_worker(self):
        """One that is at work, for a fault to have to itself."""

        def take():
            with self._fleet:
                joined = [each for each in self._untouched if each.poll() is None and self._is_at_work(each)]
                if joined:
                    self._untouched.remove(worker := self.rng.choice(joined))
                    return worker
            return None

        return self.wait_for(take)

    def give_back(self, worker):
        self._untouched.append(worker)

    def spring(self, step, action):
        """Arm a trap, and return the worker that it catches."""
        traps.arm(self.traps, step, action)
        pid = self.wait_for(lambda: traps.caught(self.traps, step, action))
        return next(worker for worker in reversed(self.workers) if worker.pid == pid)

    def wait_for(self, condition):
        def checked():
            self.assert_no_worker_failed()
            return condition()

        return wait_for(checked, PATIENCE_SECONDS)

    def wait_for_workers(self):
        self.wait_for(lambda: len(self.query(live_workers)) >= len(self.running()))

    def assert_no_worker_failed(self):
        endings = {f"worker-{n}": each.poll() for n, each in enumerate(self.workers)}
        assert set(endings.values()) <= {None, 0, -signal.SIGKILL, -signal.SIGTERM}, endings

    def produce(self, kind, event, producer=None, **place):
        key = str(event.get("id") or event.get("hide_photo") or event.get("show_photo"))
        topic = self.settings.topic(kind)
        producer = self._producer if producer is None else producer
        producer.produce(topic, json.dumps(event), key, on_delivery=self._delivered, **place)

    def tick(self):
        """Untidy events overwrite each other, which could hide a loss. So one photo a tick is never named again."""
        with self._publishing:
            name = f"once-{next(self._ticks)}"
            batches = {kind: untidy(kind, self._traffic_rng, size=8) for kind in KINDS}
            batches["comments"].append({"id": name, "photo": name, "text": "Great light"})
            batches["reviews"].append({"id": name, "domain": "once", "text": "It uses a lot of ink."})
            for kind, events in batches.items():
                self.history[kind] += events
                for event in events:
                    self.produce(kind, event)
            if self._traffic_rng.random() < 0.3:
                self.produce(self._traffic_rng.choice(KINDS), {"id": f"bad-{name}"})
                self.bad_events += 1
            self._producer.poll(0)

    @contextmanager
    def traffic(self):
        def publish():
            while not done.wait(_TICK_SECONDS):
                self.tick()

        done = threading.Event()
        publisher = threading.Thread(target=publish)
        publisher.start()
        try:
            yield
        finally:
            done.set()
            publisher.join()

    @contextmanager
    def quiet(self):
        """Kafka has all that was published, and nothing more is until the block ends."""
        with self._publishing:
            self.flush()
            yield

    def flush(self):
        assert self._producer.flush(PATIENCE_SECONDS) == 0
        assert not self._failures

    def check(self):
        with self.quiet():
            self.settle(PATIENCE_SECONDS)
            self.assert_equals_batch(self.analyzer)
            self.assert_no_worker_failed()
            status = self.run(read_status)
            places = {dict(letter.headers())["place"] for letter in self.read("dead-letters")}
            assert len(places) == status.dead_letters == self.bad_events
            # An event that was applied twice would replace itself in the totals, but not in this count.
            texts = sum("text" in event for history in self.history.values() for event in history)
            assert sum(topic.events for topic in status.fields) == texts
        return status

    def _is_at_work(self, worker):
        return "using model" in (self.folder / f"worker-{self.workers.index(worker)}.log").read_text()

    def _delivered(self, error, _message):
        if error:
            self._failures.append(error)


def start(rig, patch=""):
    worker = rig.add_worker(patch)
    rig.tick()
    rig.check()
    return worker
