"""Batches from a source that may block, such as a pipe. A batch is whatever has arrived."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")

_MOST_BYTES = 1 << 21
_POLL_SECONDS = 0.005


async def as_they_come(items: Iterable[Item], weigh: Callable[[Item], int]) -> AsyncIterator[list[Item]]:
    """What the source gave before it raised is still delivered."""
    arrived: list[Item] = []
    taken = threading.Event()
    failure: list[BaseException] = []

    def read() -> None:
        size = 0
        try:
            for item in items:
                arrived.append(item)
                size += weigh(item)
                if size > _MOST_BYTES:
                    size = 0
                    taken.clear()
                    taken.wait()
        except BaseException as error:
            failure.append(error)

    # A daemon, so that a silent pipe can't keep the process from ending.
    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    while reader.is_alive() or arrived:
        batch = arrived[:]
        del arrived[: len(batch)]
        taken.set()
        if batch:
            yield batch
        else:
            await asyncio.sleep(_POLL_SECONDS)
    if failure:
        raise failure[0]
