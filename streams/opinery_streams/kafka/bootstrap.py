"""Finds a server that answers. A silent one, as on a host that is down, does not hold up the others."""

import asyncio
from collections.abc import Sequence
from typing import Any

from aiokafka.conn import create_conn
from aiokafka.errors import KafkaError
from aiokafka.protocol.metadata import MetadataRequest

Address = tuple[str, int]

_HEAD_START_SECONDS = 0.25


async def first_metadata(servers: Sequence[Address], options: dict[str, Any]) -> tuple[Any, dict[Address, Exception]]:
    """The first answer, or None, and why each server that failed did so."""
    failures: dict[Address, Exception] = {}

    async def ask(server: Address, delay: float) -> Any:
        await asyncio.sleep(delay)
        try:
            connection = await create_conn(*server, **options)
            try:
                return await connection.send(MetadataRequest([]))
            finally:
                connection.close()
        except (OSError, KafkaError) as error:
            failures[server] = error
            return None

    asking = [asyncio.create_task(ask(server, n * _HEAD_START_SECONDS)) for n, server in enumerate(servers)]
    try:
        for answer in asyncio.as_completed(asking):
            if metadata := await answer:
                return metadata, failures
        return None, failures
    finally:
        for task in asking:
            task.cancel()
