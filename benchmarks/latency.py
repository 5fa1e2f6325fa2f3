"""From just before an event is published to when a subscriber has the update that reflects it."""

import asyncio
import random
import time
from collections import Counter

import uvloop

from benchmarks.bench import percentile, seconds_for
from opinery.analysis.analyzer import Analyzer
from opinery.model.folder import Model
from opinery_streams import AsyncClient, PhotoUpdate

_TICK_SECONDS = 0.005


def measure(settings, kind, events, rate, reflected):
    """`reflected(update)` gives the numbers of the events that an update shows. Sending keeps its schedule."""

    async def send(client, tasks, started):
        sent = 0
        while sent < len(events):
            due = min(len(events), int((time.perf_counter() - started) * rate) + 1)
            if due > sent:
                tasks.create_task(client.publish(kind, events[sent:due]))
                sent = due
            await asyncio.sleep(_TICK_SECONDS)

    async def run():
        async with AsyncClient(settings) as client, asyncio.TaskGroup() as tasks:
            await client.hide("connects")
            batches, waits = await client.subscribe_to_batches(), {}
            started = time.perf_counter() + 1
            tasks.create_task(send(client, tasks, started))
            async for updates in batches:
                now = time.perf_counter()
                for number in (number for update in updates for number in reflected(update)):
                    waits.setdefault(number, now - (started + number / rate))
                if len(waits) == len(events):
                    break
            await batches.aclose()
            return list(waits.values())

    waits = uvloop.run(run())
    return f"p50 {percentile(waits, 50) * 1000:.0f} ms, p99 {percentile(waits, 99) * 1000:.0f} ms"


def comment_latency(bench, client, seconds, seed):
    events = [e | {"photo": f"{seed}/{n}"} for n, e in enumerate(bench.comments(bench.size(seconds * 1000), seed=seed))]

    def reflected(update):
        is_ours = isinstance(update, PhotoUpdate) and update.photo.startswith(f"{seed}/")
        return [int(update.photo.partition("/")[2])] if is_ours else []

    return measure(client.settings, "comments", events, 1000, reflected)


def comments(bench):
    with bench.deployment() as client, bench.worker(client):
        client.publish("comments", bench.comments(bench.size(10_000)))
        client.wait()
        yield "a comment to its update, at 1,000 a second", comment_latency(bench, client, 30, seed=1)


def reviews(bench):
    with bench.deployment() as client, bench.worker(client):
        client.publish("reviews", iter(bench.reviews(bench.size(100_000), domains=100)))
        client.wait()
        # Each review mentions one made-up resource, so a ranking's count says which it reflects.
        events = [
            {"id": str(n), "domain": f"domain{n % 100}", "text": "It guzzles lots of zorium."}
            for n in range(bench.size(2000))
        ]

        def reflected(update):
            seen = sum(row.mentions for row in getattr(update, "terms", []) if row.term == "zorium")
            return [int(update.domain.removeprefix("domain")) + 100 * n for n in range(seen)]

        yield (
            "a review to its ranking; 100 domains of 1,000 reviews, 100 a second",
            measure(client.settings, "reviews", events, 100, reflected),
        )


def large_graph(bench):
    rng, rules = random.Random(0), Analyzer(Model.shipped()).review_rules
    texts = [row["text"] for row in bench.rows("reviews")[:: max(1, len(bench.rows("reviews")) // 5000)]]
    verbs = [link.partition("\t")[0] for found in rules.read(texts) for link in found.links]
    links = Counter()
    while len(links) < bench.size(1_000_000):
        links[f"{rng.choice(verbs)}\tnoun{int(100_000 ** rng.random())}"] += 1
    cold = seconds_for(lambda: rules.solve(links, {}))
    previous = rules.solve(links, {}).scores
    links.update(rng.sample(list(links), 100))
    warm = seconds_for(lambda: rules.solve(links, previous))
    yield f"MRE on {len(links):,} links, building the graph included", f"warm: {warm:.2f} s", f"cold: {cold:.2f} s"

    with bench.deployment() as client, bench.worker(client):
        bench.redis.hset(f"{client.settings.prefix}:links:large", mapping=links)
        review = {"domain": "large", "text": "It guzzles ink."}
        client.publish("reviews", review)
        client.wait()
        span = seconds_for(lambda: (client.publish("reviews", review), client.wait()))
        yield "a review to its ranking in that domain", f"{span:.1f} s"
        client.publish("reviews", review)
        yield "a comment to its update while that is ranked", comment_latency(bench, client, 5, seed=2)


PARTS = comments, reviews, large_graph
