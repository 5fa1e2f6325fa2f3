"""The ranking agent: reruns MRE for the domains that changed, starting from their previous scores.

It also writes their rankings of aspects.
"""

import asyncio
import logging
import time
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack

from opinery.analysis.analyzer import Analyzer
from opinery.analysis.parallel import helper_processes, its_analyzer
from opinery.questions.aspects import judged_aspects
from opinery.reviews.ranking import rank_terms
from opinery.reviews.totals import LINKS
from opinery_streams.agents.context import Context
from opinery_streams.base.settings import Settings
from opinery_streams.store.connection import Store
from opinery_streams.store.lease import Lease
from opinery_streams.store.queues import domains_to_rank
from opinery_streams.store.results import read_scores, write_aspects, write_ranking
from opinery_streams.store.source import RedisTotals
from opinery_streams.store.totals import count_rows, read_total

log = logging.getLogger(__name__)

_PERIOD_SECONDS = 0.25
# Python runs one thread at a time, so solving a larger graph here would hold up the other agents.
_MOST_LINKS_IN_PROCESS = 20_000


async def rank(context: Context, lease: Lease) -> None:
    """Until the model changes, or the helper process is killed."""
    store, queue = context.store, domains_to_rank(context.store)
    label, analyzer, _ = context.loaded
    with ExitStack() as running:
        helper: Executor = helper_processes(analyzer.model, 1)  # it starts with its first job
        running.callback(helper.shutdown, wait=False, cancel_futures=True)
        while context.loaded.label == label:
            context.health.beat(queue.name)
            if not (size := await queue.start_round(lease)):
                await queue.wait(1)
                continue
            started = time.monotonic()
            # In the same order each round, so that a busy domain waits for one round and not for two.
            for domain in sorted(map(bytes.decode, await queue.peek(size))):
                if await count_rows(store, LINKS, (domain,)) > _MOST_LINKS_IN_PROCESS:
                    try:
                        ranked = await asyncio.wrap_future(helper.submit(_solve_apart, context.settings, domain))
                    except BrokenExecutor:
                        log.warning("ranking: the helper process ended, perhaps for lack of memory; trying again")
                        return  # the domain stays marked for the lease's next holder, which starts its own helper
                else:
                    ranked = await _solve(store, analyzer, domain)
                aspects = await judged_aspects(RedisTotals(store), domain)
                await write_aspects(store, lease, domain, {name: each.mentions for name, each in aspects.items()})
                await write_ranking(store, lease, label, domain, ranked)
                context.health.beat(queue.name)
            worked = time.monotonic() - started
            await asyncio.sleep(_PERIOD_SECONDS - worked)
            await context.rest_during_backlog("reviews", queue.name, worked)


async def _solve(store: Store, analyzer: Analyzer, domain: str) -> list[tuple[str, float]]:
    links, previous = await read_total(store, LINKS, (domain,)), await read_scores(store, domain)
    return rank_terms(analyzer.review_rules.solve(links, previous).scores)


def _solve_apart(settings: Settings, domain: str) -> list[tuple[str, float]]:
    async def solve() -> list[tuple[str, float]]:
        async with Store(settings) as store:
            return await _solve(store, its_analyzer(), domain)

    return asyncio.run(solve())
