"""The Faust app, with an agent for each input topic."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any

import faust
from faust.app import BootStrategy
from mode import CrashingSupervisor

from opinery_streams.agents.bundles import Bundle
from opinery_streams.agents.consumer import SESSION_SECONDS, BundleTransport
from opinery_streams.agents.context import Context
from opinery_streams.agents.events import EventAgent

_CHECK_SECONDS = 0.5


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
        self._failures: asyncio.Queue[Exception] = asyncio.Queue()
        self._at_work = {source.topic: asyncio.Lock() for source in context.sources}
        for name, at_work in self._at_work.items():
            topic = self.topic(name, key_serializer="raw", value_serializer="raw", acks=False)
            # Two at once, so that one bundle is analysed while Redis works on the one before.
            self.agent(topic, name=name, concurrency=2)(
                partial(_run_agent, EventAgent(context), at_work, self._failures)
            )

    async def run(self) -> None:
        """Until an agent, or Faust itself, fails."""
        await self.start()
        while not self.should_stop and self._failures.empty():
            await self.sleep(_CHECK_SECONDS)
        if not self._failures.empty():
            raise self._failures.get_nowait()
        raise self.crash_reason or RuntimeError("Faust stopped")

    async def finish_bundles(self) -> None:
        """Wait for the bundles in hand, and start no more."""
        await asyncio.gather(*(lock.acquire() for lock in self._at_work.values()))


async def _run_agent(
    agent: EventAgent, at_work: asyncio.Lock, failures: "asyncio.Queue[Exception]", stream: Any
) -> None:
    async for event in stream.events():
        bundle: Bundle = event.message.headers["bundle"]
        reading = agent.start_reading(bundle)
        async with at_work:  # it is fair, so bundles keep their order
            try:
                applied = await agent.apply(bundle, reading)
            except Exception as error:
                failures.put_nowait(error)  # Faust would tear its own threads down first, and hide the cause
                continue
        if not bundle.applied.done():  # a rebalance cancels it
            bundle.applied.set_result(applied)
