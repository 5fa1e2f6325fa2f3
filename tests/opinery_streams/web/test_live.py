import asyncio
import socket

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer as LocalServer
from hypothesis import given
from hypothesis import strategies as st

from opinery_streams.web.live import MOST_WAITING_BYTES, Hub, Mailbox, encode_event


def test_every_listener_gets_updates_and_pulses(site):
    with site.server.events() as first, site.server.events() as second:
        assert next(first) == next(second) == ("refresh", {})
        site.publish("comments", [{"id": "live", "photo": "new\nline", "text": "Nice"}])
        site.settle()
        site.publish("comments", [{"id": "live", "deleted": True}])
        for events in first, second:
            assert next(data for _, data in events if data.get("deleted"))["photo"] == "new\nline"
        pulse = next(data for _, data in first if data.get("per_second") is not None)
        assert (pulse["status"]["workers"], pulse["problem"]) == (1, None)


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.integers(0, MOST_WAITING_BYTES // 2)), min_size=1))
def test_a_mailbox_is_bounded_and_holds_each_latest_event_or_a_refresh(sent):
    mailbox, latest = Mailbox(), {}
    for version, (key, size) in enumerate(sent):
        latest[key] = encode_event("update", [key, version, "x" * size])
        mailbox.put({key: latest[key]})
    taken = asyncio.run(mailbox.take())
    assert len(taken) <= MOST_WAITING_BYTES
    assert b"event: refresh" in taken or sorted(taken.split(b"\n")) == sorted(b"".join(latest.values()).split(b"\n"))


def test_a_listener_that_stops_reading_holds_nothing_up():
    updates = [encode_event("update", [number, "x" * 100_000]) for number in range(300)]

    async def scenario():
        hub, app = Hub(), web.Application()
        app.router.add_get("/", hub.serve)
        app.on_shutdown.append(hub.close)
        async with LocalServer(app) as server, aiohttp.ClientSession() as session:
            with socket.create_connection((server.host, server.port)) as stalled:
                stalled.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
                await hub.has_listeners.wait()
                keen = (await session.get(server.make_url("/"))).content
                await keen.readuntil(b"\n\n")
                for number, update in enumerate(updates):
                    hub.send({f"photo:{number}": update})
                    assert await keen.readexactly(len(update)) == update
                stalled.setblocking(False)
                received = b""
                while received.count(b"event: refresh") < 2:
                    received += await asyncio.get_running_loop().sock_recv(stalled, 1 << 24)
                return len(received)

    assert asyncio.run(scenario()) < sum(map(len, updates)) / 2
