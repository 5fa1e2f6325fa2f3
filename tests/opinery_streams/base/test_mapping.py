import json
import time

import pytest
from confluent_kafka.admin import AdminClient, NewTopic

from opinery.base.errors import BadEvent, OpineryError
from opinery.base.events import Comment, Deletion
from opinery_streams.base.mapping import read_mappings
from tests.support.deployment import wait_for

FIELDS = """
id = { key = "comment_id" }
photo = "after.image.id"
text = "after.bodies.0"
author = ["after", "user.name"]
region = { constant = "North" }
deleted = "removed"
"""


def mappings_file(folder, fields=FIELDS, topic="theirs"):
    path = folder / "sources.toml"
    path.write_text(f'[[source]]\ntopic = "{topic}"\nkind = "comments"\n[source.fields]\n{fields}')
    return path


def message(id_, photo="p", author="ann", **more):
    value = {"after": {"image": {"id": photo}, "bodies": ["A lovely shot"], "user.name": author}} | more
    return {"key": json.dumps({"comment_id": id_}).encode(), "value": json.dumps(value).encode()}


def test_fields_come_from_paths_the_key_and_constants(tmp_path):
    (mapping,) = read_mappings(mappings_file(tmp_path))
    assert mapping.decode(**message(7), default_id="") == Comment("7", "p", "A lovely shot", "ann", region="north")
    for flag in True, "true", 1:
        assert mapping.decode(**message(7, removed=flag), default_id="") == Deletion("7")
    assert mapping.decode(None, message(7)["key"], "") == Deletion("7")
    for value in b'{"after": [1]}', b"[]":
        with pytest.raises(BadEvent):
            mapping.decode(value, None, "")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ('text = "a"', "say where 'photo' is"),
        (FIELDS + 'product = "a"', "no field 'product'"),
        ('photo = "a"\ntext = "b"\nid = { constant = "1" }', "can't be a constant"),
        ("photo = \n", "line 5"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, fields, cause):
    with pytest.raises(OpineryError, match=cause):
        read_mappings(mappings_file(tmp_path, fields))


def test_a_deployment_reads_an_existing_topic_and_never_writes_to_it(deployment, tmp_path):
    def counts():
        deployment.settle()
        return {row["photo"]: row["comments"] for row in deployment.rows("top", "photos")}

    topic = deployment.settings.topic("theirs")
    admin = AdminClient({"bootstrap.servers": deployment.settings.kafka})
    admin.create_topics([NewTopic(topic, 2, config={"retention.ms": "604800000"})])[topic].result()
    future = {"timestamp": int(time.time() * 1000) + 600_000}
    sent = [message(1), message(2, author="bo"), message(3, "q", None), message(4, "q", "cy") | future]
    deployment.send("theirs", [*sent, message(2) | {"value": None}])
    worker = deployment.start_worker("--sources", mappings_file(tmp_path, topic=topic))
    wait_for(lambda: "limited retention" in deployment.logs())
    assert counts() == {"p": 1, "q": 2}
    assert deployment.rows("status")[0]["fields"] == [
        {"topic": topic, "events": 4, "id": 1.0, "author": 0.75, "product": None, "time": 0.0, "moved": 0}
    ]

    # Later workers, and commands, get the mapping from Kafka.
    worker.stop()
    deployment.start_worker()
    deployment.opinery("delete", "comments", "--author", "cy")
    deployment.opinery("delete", "comments", "1")
    assert counts() == {"q": 1}
    deployment.redis.delete(*deployment.redis.keys(f"{deployment.prefix}:*"))
    assert counts() == {"q": 1}
    assert len(deployment.read("theirs")) == 5

    changed = mappings_file(tmp_path, FIELDS.replace("North", "South"), topic)
    assert "another mapping" in deployment.opinery("worker", "--sources", changed, status=1).stderr
