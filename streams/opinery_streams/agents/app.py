"""The Faust app, with an agent for each input topic."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any

import faust
from faust.app import BootStrategy
from mode import CrashingSupervisor

from opinery.events import KINDS
from opinery_streams.agents.consumer import SESSION_SECONDS, BundleTransport
from opinery_streams.agents.context import Context
from opinery_streams.agents.events import EventAgent
from opinery_streams.agents.feed import Bundle


class _Boot(BootStrategy):
    enable_web = False
    enable_kafka_producer = False  # Faust's is slow, and not idempotent


class App(faust.App):
    BootStrategy = _Boot

    def __init__(self, context: Context, scratch: Path) -> None:
        super().__init__(
            f"{context.settings.prefix}.workers",
            loop=asyncio.get_running_loop(),
            datadir=scratch,
            agent_supervisor=CrashingSupervisor,
            broker_session_timeout=SESSION_SECONDS,
            stream_wait_empty=False,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
        )
        transport = BundleTransport(self.conf.broker, self, loop=self.loop)
        transport.context = context
        self.transport = transport
        self._at_work = {kind: asyncio.Lock() for kind in KINDS}
        for kind in KINDS:
            topic = self.topic(context.settings.topic(kind), key_serializer="raw", value_serializer="raw", acks=False)
            self.agent(topic, name=kind)(partial(_run_agent, EventAgent(context, kind), self._at_work[kind]))

    async def finish_bundles(self) -> None:
        """Wait for the bundles in hand, and start no more."""
        await asyncio.gather(*(lock.acquire() for lock in self._at_work.values()))


async def _run_agent(agent: EventAgent, at_work: asyncio.Lock, stream: Any) -> None:
    async for event in stream.events():
        bundle: Bundle = event.message.headers["bundle"]
        async with at_work:
            applied = await agent.apply(bundle)
        if not bundle.applied.done():  # a rebalance cancels it
            bundle.applied.set_result(applied)
