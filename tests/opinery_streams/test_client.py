import asyncio
import inspect
import itertools
import json
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

import opinery
from opinery_streams import AsyncClient, Client
from opinery_streams.local.service import free_port
from tests.support.command import sample


@pytest.fixture
def client(deployment):
    deployment.start_worker()
    with Client(deployment.settings) as made:
        yield made


def test_the_two_clients_have_the_same_methods():
    def public(type_):
        return {name for name, _ in inspect.getmembers(type_, callable) if not name.startswith("_")}

    assert public(AsyncClient) - public(Client) == {"subscribe_to_batches"}


def test_queries_and_evidence_agree_with_the_analysis(client):
    assert client.publish("comments", iter(sample("comments"))) == len(sample("comments"))
    client.publish("reviews", pd.DataFrame(sample("reviews")))
    assert client.wait(60)
    photos = opinery.rank_photos(sample("comments"))
    assert client.top_photos(None) == photos
    assert client.top_products("Printer", "ink").rows == opinery.rank_products(sample("reviews"), "ink").rows
    for rank, row in enumerate(photos, 1):
        shown = client.show_photo(row.photo)
        assert (shown.row, shown.rank, len(shown.comments)) == (row, rank, row.comments)
        assert sum(feature.po for feature in shown.features) == pytest.approx(row.po)

    ink = next(row for row in client.top_resources("printer") if row.term == "ink")
    shown = client.show_resource("printer", "printer inks", 100)
    assert (len(shown.praise), len(shown.complaints)) == (ink.praise, ink.complaints)
    times = [remark.time for remark in shown.complaints]
    assert times == sorted(times, reverse=True)
    assert all("ink" in remark.sentence[remark.start : remark.end].lower() for remark in shown.complaints)
    worst = shown.products[0]
    assert len(client.show_resource("printer", "ink", 100, product=worst.product).complaints) == worst.complaints
    together = client.show_resource("printer", "ink,paper,gravel", 4)
    assert together.term == "ink, paper"
    assert together == opinery.show_resource(sample("reviews"), "printer", "ink,paper,gravel", 4)
    assert client.show_photo(photos[0].photo) == opinery.show_photo(sample("comments"), photos[0].photo)


def test_a_deleted_edited_or_hidden_event_never_shows(client, deployment):
    comments = [{"id": id_, "photo": "p", "author": "a", "text": f"Nice {id_} shot"} for id_ in ("first", "second")]
    reviews = [
        {"id": id_, "domain": "d", "text": f"Hello. It wastes ink, {id_}. Bye."} for id_ in ("one", "two", "three")
    ]
    client.publish("comments", comments)
    client.publish("reviews", reviews)
    client.wait()
    client.delete("comments", "first")
    client.delete("reviews", "one")
    client.publish("reviews", reviews[1] | {"text": "Fine."})
    client.wait()
    assert "[Nice](po +0.3) second shot" in deployment.opinery("show", "photo", "p").stdout
    assert [each["id"] for each in deployment.rows("show", "photo", "p")[0]["comments"]] == ["second"]
    printed = deployment.opinery("show", "resource", "d", "ink").stdout
    assert [line for line in printed.splitlines() if "wastes" in line] == ["[It wastes ink], three."]

    client.hide("p")
    assert client.wait()
    assert client.photo("p") is None
    with pytest.raises(opinery.NotFound, match="hidden"):
        client.show_photo("p")


def test_events_with_no_id_count_apart_and_a_list_with_a_bad_one_sends_nothing(client):
    nice = {"photo": "p", "text": "Nice!"}
    client.publish("comments", nice)
    client.publish("comments", nice)
    with pytest.raises(opinery.BadEvent, match="photo"):
        client.publish("comments", [nice, {"text": ""}])
    client.wait()
    assert client.photo("p").comments == 2


def test_an_iterator_may_be_a_cursor_and_what_came_before_its_failure_is_sent(client):
    def from_database():
        row = {"photo": "p", "text": "Nice!"}
        for (row["id"],) in database.execute("values (1), (2), (3)"):
            yield row
        raise LookupError

    with closing(sqlite3.connect(":memory:")) as database, pytest.raises(LookupError):
        client.publish("comments", from_database())
    with pytest.raises(opinery.BadEvent, match="photo"):
        client.publish("comments", itertools.repeat({"text": "without end"}))
    client.wait()
    assert client.photo("p").comments == 3


def test_a_subscription_drops_stale_versions(deployment):
    def update(photo, version):
        row = {"type": "photo", "version": version, "photo": photo, "po": 0, "gs": 0, "quality": 0, "comments": 1}
        return {"key": f"photo:{photo}", "value": json.dumps(row), "partition": 0}

    async def follow():
        async with AsyncClient(deployment.settings) as client:
            updates = await client.subscribe()
            sent = [update("p", 2), update("p", 1), update("p", 2), update("q", 1)]
            await asyncio.to_thread(deployment.send, "scores", sent)
            seen = [await anext(updates) for _ in range(2)]
            await updates.aclose()
            return [(each.photo, each.version) for each in seen]

    assert asyncio.run(follow()) == [("p", 2), ("q", 1)]


def test_reading_rankings_needs_no_kafka_and_a_missing_service_is_named(deployment):
    with Client(deployment.settings, kafka=f"127.0.0.1:{free_port()}") as client:
        assert client.top_photos() == []
        with pytest.raises(opinery.ServiceError, match="Kafka at"):
            client.hide("p")


@pytest.mark.parametrize(("calls", "size"), [(3000, 1), (150, 1000)])
def test_many_tasks_can_publish_at_once(deployment, calls, size):
    async def publish():
        async with AsyncClient(deployment.settings, partitions=1) as client:
            rows = [{"photo": "p", "text": "Nice!"}] * size
            await asyncio.gather(*(client.publish("comments", rows) for _ in range(calls)))
            return await client.status()

    assert asyncio.run(publish()).lag == calls * size


def test_an_id_has_one_partition_however_many_events_it_is_sent_with(deployment):
    rows = [{"id": number, "photo": "p", "text": ""} for number in range(1000)]
    with Client(deployment.settings, partitions=11) as client:
        client.publish("comments", rows)
        client.publish("comments", rows[:100])
    places = [(message.key(), message.partition()) for message in deployment.read("comments")]
    assert (len(places), len(set(places))) == (1100, 1000)
