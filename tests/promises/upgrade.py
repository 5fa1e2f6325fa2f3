"""A deployment that 0.1.0 fills in `up`'s data folder, and that today's code then opens."""

import json
import re
import socket
import sys
import time
from contextlib import ExitStack
from typing import NamedTuple
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import confluent_kafka
import redis
from confluent_kafka.admin import AdminClient, NewTopic

from tests.promises.versions import Version, quoted, released_file, released_section, table_rows

MAPPED = "shop.comments"
SOURCES = f"""
[[source]]
topic = "{MAPPED}"
kind = "comments"

[source.fields]
id = {{ key = true }}
photo = "payload.image.id"
text = "payload.body"
region = {{ constant = "eu" }}
"""
PHOTO, DOMAIN, RESOURCE = "shrinking-glacier", "printer", "ink"
PRODUCTS = f"--domain {DOMAIN} --resource {RESOURCE} --all"
# Each ranking, and the same question about the events as files.
RANKINGS = {
    "top photos --all": "analyze comments comments.jsonl --all",
    "top photos --all --region eu --by po": "analyze comments comments.jsonl --all --region eu --by po",
    "top resources --all": "analyze reviews reviews.jsonl --all",
    f"top products {PRODUCTS}": f"analyze reviews reviews.jsonl {PRODUCTS}",
    f"top products {PRODUCTS} --per quarter": f"analyze reviews reviews.jsonl {PRODUCTS} --per quarter",
}
PARAMETERS = {
    **{"photo": PHOTO, "domain": DOMAIN, "resource": RESOURCE, "product": "Inkwell 200", "region": "iceland"},
    **{"by": "po", "worst": "true", "min_comments": 1, "limit": 5, "since": "2025", "until": "2026", "per": "year"},
}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return result


def free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def fetch(port, path, body=None, **headers):
    request = Request(f"http://127.0.0.1:{port}{path}", body and json.dumps(body).encode(), headers)
    request.add_header("Content-Type", "application/json")
    return build_opener(ProxyHandler({})).open(request, timeout=60)


def answers(port, path, **headers):
    try:
        fetch(port, path, **headers).close()
    except URLError:
        return False
    return True


class View(NamedTuple):
    """What users can see at one moment."""

    rows: dict
    client: dict
    keys: dict
    topics: dict


class Upgrade(ExitStack):
    """Today's commands have only the Redis rights that the release listed."""

    def __init__(self, release_python, folder):
        super().__init__()
        self.folder = folder
        kafka_port, redis_port, self.http_port, self.monitor_port = free_ports(4)
        self.variables = {
            "OPINERY_KAFKA": f"127.0.0.1:{kafka_port}",
            "OPINERY_REDIS": f"redis://127.0.0.1:{redis_port}",
        }
        self.release = Version(release_python, folder, self.variables, isolated=True)
        self.owner = Version(sys.executable, folder, self.variables)
        self.worker, self.reader = (Version(sys.executable, folder, self.login(user)) for user in ("worker", "reader"))
        self.redis = self.enter_context(redis.Redis(port=redis_port, host="127.0.0.1", decode_responses=True))
        self.kafka = {"bootstrap.servers": self.variables["OPINERY_KAFKA"], "log_level": 0}
        self.history = {"reviews": [], "comments": []}  # what `analyze` is given

    def login(self, user):
        return self.variables | {"OPINERY_REDIS_USER": user, "OPINERY_REDIS_PASSWORD": "PASSWORD"}

    def fill_with_the_release(self):
        for kind, events in self.history.items():
            sample = released_file(f"streams/opinery_streams/sample/{kind}.jsonl")
            events += map(json.loads, sample.splitlines())
        self.write_history()
        (self.folder / "sources.toml").write_text(SOURCES)
        with ExitStack() as held:
            said = held.enter_context(self._up(self.release))
            self._make_model()
            wait_for(lambda: "Ready" in said())
            admin = AdminClient(self.kafka)
            admin.create_topics([NewTopic(MAPPED, 2, config={"retention.ms": "-1"})])[MAPPED].result()
            held.enter_context(self.release.running("worker", "--model", "model", "--sources", "sources.toml"))
            held.enter_context(self.release.running("serve", "--port", self.http_port))
            self._publish()
            self.released = self.view(self.release)
            self.released_api = self.api_answers()

    def open_with_todays_code(self):
        said = self.enter_context(self._up(self.owner))
        wait_for(lambda: "Ready" in said())
        for line in re.findall(r"^ACL .*", released_section("security.md", "Redis's users"), re.MULTILINE):
            self.redis.execute_command(*line.replace("<p>", "opinery").split())
        self.before_a_worker = self.view(self.reader)
        said = self.enter_context(self.worker.running("worker", "--monitor-port", self.monitor_port))
        self.enter_context(self.reader.running("serve", "--port", self.http_port))
        wait_for(lambda: said() is not None and answers(self.monitor_port, "/ready"))  # fails at once if it ends
        self.settle(self.reader)
        self.with_a_worker = self.view(self.reader)
        self.todays_api = self.api_answers()

    def _up(self, version):
        return version.running("up", "--data-dir", "data", "--services-only", "--partitions", 3)

    def _make_model(self):
        self.release.ask("commands", "fit model --comments comments.jsonl")
        with (self.folder / "model/orientations.tsv").open("a") as file:
            file.write("stunning\t-1\n")
        with (self.folder / "model/features.txt").open("a") as file:
            file.write("grading\n")

    def _publish(self):
        self.release.ask("commands", "publish reviews reviews.jsonl", "publish comments comments.jsonl")
        self.send("reviews", {"id": "r004", "domain": DOMAIN, "product": "Edited", "text": "It uses very little ink."})
        self.send("comments", {"id": "c002", "photo": "moved", "text": "Stunning grading."})
        # A comment and a hidden photo of one name, and one that stays hidden.
        self.send("comments", {"id": "9", "photo": "ninth", "text": "A great shot."})
        self.send("comments", {"id": "h1", "photo": "9", "text": "A great shot."})
        self.send("comments", {"id": "h2", "photo": "private", "text": "A great shot."})
        self.send("comments", {"id": "by-ann", "photo": "anns", "author": "ann", "text": "A great shot."})
        for id_ in "m1", "m2", "m3":
            self.send_mapped(id_, f"shop-{id_}", "Lovely light.")
        self.send_mapped("m3", None)
        unnamed = {"photo": "unnamed", "text": "Blurry."}
        sent = self.produce("opinery.comments", None, unnamed)
        self.unnamed_id = f"@{sent.partition()}:{sent.offset()}"
        self.history["comments"].append(unnamed | {"id": self.unnamed_id})
        self.produce("opinery.comments", "no-photo", {"id": "no-photo", "text": "Sharp."})
        self.produce("opinery.reviews", "no-object", "Uses ink.")
        self.history["reviews"].append({"id": "r001", "deleted": True})
        self.history["comments"] += [{"id": "c003", "deleted": True}, {"hide_photo": "9"}, {"hide_photo": "private"}]
        wait_for(lambda: answers(self.http_port, "/api/status"))
        wait_for(lambda: json.load(fetch(self.http_port, "/api/status"))["workers"])  # it has stored the mapping
        self.settle(self.release, "delete reviews r001", "delete comments c003", "hide 9 private")

    def settle(self, version, *commands_first):
        version.ask("commands", *commands_first, "status --wait --timeout 120")

    def write_history(self):
        for kind, events in self.history.items():
            (self.folder / f"{kind}.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))

    def produce(self, topic, key, value):
        producer, reports = confluent_kafka.Producer(self.kafka | {"partitioner": "murmur2_random"}), []
        producer.produce(topic, value and json.dumps(value), key, on_delivery=lambda *report: reports.append(report))
        producer.flush(60)
        ((error, message),) = reports
        assert not error
        return message

    def send(self, kind, event):
        self.produce(f"opinery.{kind}", event.get("id"), event)
        self.history[kind].append(event)

    def send_mapped(self, id_, photo, text=None):
        """With no photo, a null message."""
        self.produce(MAPPED, id_, photo and {"payload": {"image": {"id": photo}, "body": text}})
        event = {"photo": photo, "text": text, "region": "eu"} if photo else {"deleted": True}
        self.history["comments"].append({"id": id_} | event)

    def view(self, version):
        shown = f"show photo {PHOTO}", f"show resource {DOMAIN} {RESOURCE}", "dead-letters list", "status"
        rows, client = version.ask("rows", *RANKINGS, *shown), version.ask("client_answers", PHOTO, DOMAIN, RESOURCE)
        return View(rows, client, self.public_keys(), self.messages())

    def public_keys(self):
        read = {
            "zset": lambda key: dict(self.redis.zrange(key, 0, -1, withscores=True)),
            "hash": self.redis.hgetall,
            "set": self.redis.smembers,
        }
        patterns = (quoted(row[0]) for row in table_rows(released_section("events.md", "Redis keys")))
        starts = {name.replace("<p>", "opinery").partition("<")[0] for names in patterns for name in names}
        return {key: read[self.redis.type(key)](key) for start in starts for key in self.redis.keys(f"{start}*")}

    def messages(self):
        """Each of the release's topics, as a set of keys, values and headers."""
        names = [name for row in table_rows(released_section("security.md", "Topics")) for name in quoted(row[0])]
        found = {name.replace("<p>", "opinery"): set() for name in names}
        options = {"group.id": "test", "enable.partition.eof": True, "fetch.wait.max.ms": 10}
        consumer = confluent_kafka.Consumer(self.kafka | options)
        topics = consumer.list_topics(timeout=60).topics
        unread = {(name, number) for name in found for number in topics[name].partitions}
        consumer.assign([confluent_kafka.TopicPartition(*each, confluent_kafka.OFFSET_BEGINNING) for each in unread])
        while unread:
            for message in consumer.consume(1000, 0.02):
                if not message.error():
                    found[message.topic()].add((message.key(), message.value(), tuple(message.headers() or ())))
                elif message.error().code() == confluent_kafka.KafkaError._PARTITION_EOF:
                    unread.discard((message.topic(), message.partition()))
        consumer.close()
        return found

    def api_answers(self):
        """Each path of the released page, asked with all its parameters."""
        wait_for(lambda: answers(self.http_port, "/api/status"))
        found, names = {}, []
        for cells in table_rows(released_section("dashboard.md", "The API")):
            (path,), needs, takes = map(quoted, cells[:3])
            names = needs + takes + (names if "those" in cells[2] else [])
            if "POST" in cells[0]:
                answer = fetch(self.http_port, path, {"text": "A stunning photo. It uses a lot of ink."})
            else:
                answer = fetch(self.http_port, f"{path}?{urlencode({name: PARAMETERS[name] for name in names})}")
            with answer:
                found[path] = json.load(answer)
        return found
