"""A deployment on real servers, used from outside as a program in another language would use it."""

import asyncio
import json
import secrets
import sys
import time
from contextlib import ExitStack
from functools import cache

import confluent_kafka
import msgspec
import pytest
import redis

from opinery.analysis import batch
from opinery.analysis.analyzer import Analyzer
from opinery.base.events import decode
from opinery.base.rows import PHOTO_SCORES
from opinery.model.folder import Model
from opinery.photos.ranking import rank_photos
from opinery.questions.aspects import TopAspects
from opinery.questions.memory import MemoryTotals
from opinery.questions.products import TopProducts
from opinery.questions.rankings import TopPhotos, TopResources
from opinery.reviews.periods import Months
from opinery.reviews.totals import ASPECTS, LINKS, REVIEW_TOTALS, REVIEWS_BY_MONTH
from opinery_streams.base.settings import Settings
from opinery_streams.downloads.process import Child
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.topics import ensure_topics
from opinery_streams.local.deployment import start_worker
from opinery_streams.operations.waiting import wait_until_settled
from opinery_streams.store.connection import Store
from opinery_streams.store.source import RedisTotals
from opinery_streams.store.totals import read_total
from tests.support import command


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return result


@cache
def shipped_analyzer(method="default"):
    return Analyzer(Model.shipped(method))


class Deployment(ExitStack):
    def __init__(self, stack, folder, **settings):
        super().__init__()
        self.stack, self.folder = stack, folder
        self.prefix = f"t{secrets.token_hex(4)}"
        defaults = {"kafka": stack.kafka_address, "redis": stack.redis_url, "partitions": 3}
        self.settings = Settings(prefix=self.prefix, **defaults | settings)
        self.redis = redis.Redis.from_url(stack.redis_url, decode_responses=True)
        self.history = {"reviews": [], "comments": []}  # what `analyze` would be given
        self.workers = []
        self._client = {"bootstrap.servers": stack.kafka_address, "log_level": 0}

    def __exit__(self, *error):
        super().__exit__(*error)
        print(self.logs())

    def run(self, work):
        async def connected():
            async with Cluster(self.settings) as cluster, Store(self.settings) as store:
                return await work(cluster, store)

        return asyncio.run(connected())

    def opinery(self, *arguments, **options):
        return command.opinery(*arguments, env=self.settings.as_environment(), **options)

    def opinery_in_background(self, *arguments):
        environment = command.environment(self.settings.as_environment())
        self.callback(Child([*command.COMMAND, *arguments], environment, self.folder / "command.log").kill)

    def rows(self, *arguments):
        return command.rows(*arguments, env=self.settings.as_environment())

    def create_topics(self):
        self.run(lambda cluster, _: ensure_topics(cluster))

    def start_worker(self, *arguments, patch=None):
        """`patch` is Python that runs in the worker's process first, to plant a fault there."""
        log = self.folder / f"worker-{len(self.workers)}.log"
        if patch:
            program = f"{patch}\nfrom opinery_streams.cli import main\nmain()"
            environment = command.environment(self.settings.as_environment())
            worker = Child([sys.executable, "-c", program, "worker", *arguments], environment, log)
        else:
            worker = start_worker(self.settings, arguments, log)
        self.callback(worker.kill)
        self.workers.append(worker)
        return worker

    def logs(self):
        return "\n".join(f"{log.name}:\n{log.read_text()}" for log in sorted(self.folder.glob("worker-*.log")))

    def producer(self, **options):
        options = {name.replace("_", "."): value for name, value in options.items()}
        return confluent_kafka.Producer(self._client | {"enable.idempotence": True} | options)

    def publish(self, kind, events, **options):
        """Keyed by id, and remembered for `assert_equals_batch`."""
        self.history[kind] += events
        keys = (str(event.get("id") or event.get("hide_photo") or event.get("show_photo")) for event in events)
        self.send(
            kind,
            [{"key": key, "value": json.dumps(e)} for key, e in zip(keys, events, strict=True)],
            **options,
        )

    def send(self, topic, messages, **options):
        self.create_topics()
        producer, errors = self.producer(**options), []
        for message in messages:
            producer.produce(self.settings.topic(topic), **message, on_delivery=lambda error, _: errors.append(error))
        assert producer.flush(60) == 0
        assert not any(errors), errors

    def read(self, topic):
        """Every committed message."""
        name = self.settings.topic(topic)
        consumer = confluent_kafka.Consumer(
            self._client | {"group.id": "test", "enable.partition.eof": True, "fetch.wait.max.ms": 10}
        )
        unread = set(consumer.list_topics(name).topics[name].partitions)
        consumer.assign([confluent_kafka.TopicPartition(name, n, confluent_kafka.OFFSET_BEGINNING) for n in unread])
        messages = []
        while unread:
            for message in consumer.consume(1000, 0.02):
                if message.error():
                    unread.discard(message.partition())
                else:
                    messages.append(message)
        consumer.close()
        return messages

    def settle(self, seconds=90):
        def check_workers(_lag):
            assert not [worker for worker in self.workers if (worker.poll() or 0) > 0], "a worker failed"

        async def wait(*services):
            async with asyncio.timeout(seconds):
                await wait_until_settled(*services, check_workers)

        self.create_topics()
        self.run(wait)

    def last_updates(self):
        """What compaction would keep. Versions must rise, so that is also each key's highest."""
        last = {}
        for message in self.read("scores"):
            key, update = message.key().decode(), json.loads(message.value())
            assert update["version"] > last.get(key, {"version": 0})["version"]
            last[key] = update
        return last

    def rebuild(self):
        """Empty Redis, and check what the workers fill it with."""
        self.redis.delete(*self.redis.keys(f"{self.prefix}:*"))
        self.assert_equals_batch()

    def assert_equals_batch(self, analyzer=None):
        """Redis's public keys, the queries and the scores topic all agree with the batch analysis."""
        self.settle()
        analyzer = analyzer or shipped_analyzer()
        events = {
            kind: [decode(kind, json.dumps(event).encode()) for event in history]
            for kind, history in self.history.items()
        }
        updates = self.last_updates()
        self._assert_photos(analyzer, events["comments"], updates)
        self._assert_resources(analyzer, events["reviews"], updates)

    def query(self, query, *arguments):
        async def ask():
            async with Store(self.settings) as store:
                return await query(store, *arguments)

        return asyncio.run(ask())

    def ask(self, question):
        return self.query(lambda store: question.answer(RedisTotals(store)))

    def _assert_photos(self, analyzer, events, updates):
        for region in {"", *(getattr(event, "region", None) or "" for event in events)}:
            counting = [row for row in batch.photo_rows(analyzer, events, region) if row.comments]
            for by in PHOTO_SCORES:
                key = f"{self.prefix}:photos:{by}" + (f":{region}" if region else "")
                stored = dict(self.redis.zrange(key, 0, -1, withscores=True))
                assert stored == {row.photo: getattr(row, by) for row in counting}
            assert self.ask(TopPhotos(region=region)) == rank_photos(counting, "quality")

        wanted = {row.photo: msgspec.structs.asdict(row) for row in batch.photo_rows(analyzer, events)}
        announced = {u["photo"]: u for u in updates.values() if u["type"] == "photo" and not u.get("deleted")}
        assert set(announced) == set(wanted)
        assert set(self.redis.scan_iter(f"{self.prefix}:photo:*", 5000)) == {f"{self.prefix}:photo:{p}" for p in wanted}
        for photo, row in wanted.items():
            assert announced[photo] == row | {"type": "photo", "version": announced[photo]["version"]}
            stored = self.redis.hgetall(f"{self.prefix}:photo:{photo}")
            assert {"photo": photo} | {name: float(stored[name]) for name in stored if name != "version"} == row

    def _assert_resources(self, analyzer, events, updates):
        totals = MemoryTotals.of_reviews(analyzer, events)
        named = {event.domain for event in events if hasattr(event, "domain")}
        assert self.redis.smembers(f"{self.prefix}:domains") == named
        for domain in named:
            self.query(self._assert_totals, totals.reviews.get(domain, []))
            links = self.redis.hgetall(f"{self.prefix}:links:{domain}")
            assert {link: int(count) for link, count in links.items()} == totals.table(LINKS, (domain,))
            wanted = msgspec.to_builtins(totals.ask(TopResources(domain)) if domain in totals.reviews else [])
            near = [row | {"score": pytest.approx(row["score"], abs=1e-6)} for row in wanted]
            assert msgspec.to_builtins(self.ask(TopResources(domain))) == near
            assert updates[f"resources:{domain}"]["terms"] == near[:100]
            self._assert_aspects(totals, domain, updates)
            for term in {term for review in totals.reviews.get(domain, []) for term, _, _ in review.figures}:
                for question in TopProducts(domain, [term]), TopProducts(domain, [term], per="year"):
                    assert self.ask(question) == totals.ask(question)
            for size in (1, 4) if wanted else ():
                for when in {}, {"per": "quarter", "limit": 2}, {"months": self._middle_months(totals, domain)}:
                    question = TopProducts(domain, [row["term"] for row in wanted[:size]], worst=True, **when)
                    assert self.ask(question) == totals.ask(question)

    def _assert_aspects(self, totals, domain, updates):
        reviews = totals.reviews.get(domain, [])
        wanted = totals.ask(TopAspects(domain)) if reviews else []
        assert self.ask(TopAspects(domain)) == wanted
        assert updates[f"resources:{domain}"]["aspects"] == msgspec.to_builtins(wanted[:100])
        stored = dict(self.redis.zrange(f"{self.prefix}:aspects:{domain}", 0, -1, withscores=True))
        assert stored == {row.aspect: row.reviews for row in wanted}
        if wanted:
            of_product = TopAspects(domain, product=reviews[0].product)
            for question in of_product, TopProducts(domain, [row.aspect for row in wanted[:3]], kind=ASPECTS):
                assert self.ask(question) == totals.ask(question)

    @staticmethod
    async def _assert_totals(store, reviews):
        for total in REVIEW_TOTALS:
            for scope, table in total.tables(reviews).items():
                assert await read_total(store, total, scope) == table

    @staticmethod
    def _middle_months(totals, domain):
        months = sorted(filter(None, totals.table(REVIEWS_BY_MONTH, (domain,)))) or [None]
        return Months(months[len(months) // 4], months[3 * len(months) // 4])
