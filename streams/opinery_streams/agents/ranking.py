"""The ranking agent: reruns MRE for the domains that changed, starting from their previous scores."""

import asyncio
import logging
import time

from opinery_streams.agents.context import Context
from opinery_streams.store.lease import Lease
from opinery_streams.store.queues import domains_to_rank
from opinery_streams.store.results import read_scores, write_ranking
from opinery_streams.store.reviews import read_links

log = logging.getLogger(__name__)

_PERIOD_SECONDS = 0.25
_LONGEST_REST_SECONDS = 5


async def rank(context: Context, lease: Lease) -> None:
    queue = domains_to_rank(context.store)
    while True:
        context.health.beat(queue.name)
        if not (size := await queue.start_round(lease)):
            await queue.wait(1)
            continue
        started = time.monotonic()
        for domain in await queue.peek(size):
            await _rank_domain(context, lease, domain.decode())
            context.health.beat(queue.name)
        # Large graphs are reranked less often, which leaves the worker time to consume.
        await asyncio.sleep(min(max(_PERIOD_SECONDS, time.monotonic() - started), _LONGEST_REST_SECONDS))


async def _rank_domain(context: Context, lease: Lease, domain: str) -> None:
    store = context.store
    label, analyzer, _ = context.loaded
    links, previous = await read_links(store, domain), await read_scores(store, domain)
    solution = await asyncio.to_thread(analyzer.review_rules.solve, links, previous)
    await write_ranking(store, lease, label, domain, solution.scores)
    log.debug("ranked %d links in %d steps", len(links), len(solution.changes))
