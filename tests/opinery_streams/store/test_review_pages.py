"""Pages about reviews: the same as from a file, for work that does not grow with the domain."""

import asyncio
import threading
from contextlib import suppress
from dataclasses import replace
from itertools import count

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinery.questions import products as product_questions
from opinery.questions.memory import MemoryTotals
from opinery.questions.periods import Periods
from opinery.questions.products import TopProducts
from opinery.questions.showing import LatestSentences
from opinery.questions.terms import find_terms
from opinery.reviews import products
from opinery.reviews.contribution import ReviewContribution
from opinery.reviews.periods import ALL_TIME, Months, first_month
from opinery.reviews.totals import LINKS, RESOURCES
from opinery_streams.store import backfill, summaries
from opinery_streams.store.backfill import backfill_reviews
from opinery_streams.store.connection import Store
from opinery_streams.store.evidence import latest_remarks
from opinery_streams.store.records import Record
from opinery_streams.store.reviews import apply_reviews, review_records
from opinery_streams.store.source import RedisTotals
from opinery_streams.store.summaries import Summaries
from tests.support.deployment import shipped_analyzer

JANUARY = first_month("2025-01")
ONLY_JANUARY = Months(JANUARY, JANUARY)
PUBLISHED = int(ONLY_JANUARY.milliseconds()[1]) - 1000
OFFSETS = count()
INK = TopProducts("printer", ["ink"], worst=True, limit=5)
ADDED_IN_FORMAT_2 = "revisions", "months:*", "term-months:*", "timed-*", "product-*"


def review(product, month=JANUARY, praised=(), blamed=("ink",), domain="printer"):
    time = month and int(Months(month).milliseconds()[0])
    return ReviewContribution(domain, product, month, ["use\tink", "use\tpaper"], list(praised), list(blamed), time)


async def apply(store, reviews):
    events = [(id_, Record(PUBLISHED, 0, next(OFFSETS), value)) for id_, value in reviews.items()]
    transaction = store.transaction()
    await apply_reviews(transaction, events, (await review_records(store).settle(transaction, events)).changes)
    await transaction.commit()


async def delete_keys(store, *patterns):
    for pattern in patterns:
        async for key in store.redis.scan_iter(pattern, 5000):
            await store.redis.delete(key)


async def start_anew(store, reviews):
    await delete_keys(store, store.keys.private("*"), store.keys.domains, store.keys.total(LINKS, ("*",)))
    await store.redis.hset(store.keys.meta, "rules", 1)
    await apply(store, reviews)


async def as_format_1(store):
    await store.redis.hdel(store.keys.meta, "rules")
    await delete_keys(store, *map(store.keys.private, ADDED_IN_FORMAT_2))


def many(size):
    """The first product's review is the oldest, and reviews with no time were published after it."""
    timed = {f"t{n}": review(f"p{n}", JANUARY + min(n, 1 + n % 3)) for n in range(size)}
    return timed | {f"u{n}": review(f"p{n}", None) for n in range(size)}


@pytest.fixture
def values_read(monkeypatch):
    """How many values each read got from Redis."""

    def size(reply):
        return sum(map(size, reply)) if isinstance(reply, list) else 1

    sizes = []
    monkeypatch.setattr(Store, "_saw", lambda _, __, packed: sizes.append(size(msgpack.unpackb(packed, raw=True))))
    return sizes


@pytest.fixture
def scans(monkeypatch):
    """An item for each time that all of a domain's products are read."""
    calls, read = [], product_questions.read_product_totals
    monkeypatch.setattr(
        product_questions, "read_product_totals", lambda *arguments: calls.append(1) or read(*arguments)
    )
    return calls


def top_products(store, domain, question, kept=None):
    return replace(question, domain=domain).answer(RedisTotals(store, kept))


def periods(store, kept, product=None, months=ALL_TIME):
    return Periods("printer", "ink", product, months).answer(RedisTotals(store, kept))


def complaints(store, limit, product=None, months=ALL_TIME):
    return latest_remarks(store, LatestSentences("printer", "ink", limit, product, months), "ink", "complaint")


def test_a_page_reads_no_more_in_a_large_domain_than_in_a_small_one(deployment, values_read):
    async def work(store, size):
        await start_anew(store, many(size))
        kept, trends = Summaries(), TopProducts("printer", ["ink"], per="month", max_rows=5)
        for question in INK, trends:
            await top_products(store, "printer", question, kept)
        values_read.clear()
        assert len((await periods(store, Summaries())).rows) == 4
        assert len((await periods(store, Summaries(), "p1")).rows) == 1
        assert await find_terms(RedisTotals(store), RESOURCES, ["printer"], ["printer inks"]) == (
            {"printer": ["ink"]},
            [],
        )
        assert len(await complaints(store, 5)) == 5
        assert list(await complaints(store, 5, "p0")) == ["u0", "t0"]
        assert list(await complaints(store, 5, months=ONLY_JANUARY)) == ["t0"]
        for question in INK, TopProducts("printer", ["inks"], limit=5), trends:
            assert len((await top_products(store, "printer", question, kept)).rows) == 5
        return sum(values_read)

    assert deployment.query(work, 10) == deployment.query(work, 1000)


def test_only_the_rows_asked_for_are_made_and_none_on_the_event_loop(deployment, monkeypatch):
    threads, row = [], products.TrendRow
    monkeypatch.setattr(products, "TrendRow", lambda *fields: threads.append(threading.get_ident()) or row(*fields))

    async def work(store):
        await start_anew(store, many(100))
        await top_products(store, "printer", TopProducts("printer", ["ink"], per="month", max_rows=3))

    deployment.query(work)
    assert len(threads) == 3
    assert threading.get_ident() not in threads


def test_a_ranking_is_made_once_for_each_state_of_its_domain(deployment, scans):
    async def work(store):
        kept = Summaries()

        async def worst():
            reports = await asyncio.gather(*(top_products(store, "printer", INK, kept) for _ in range(8)))
            (product,) = {report.rows[0].product for report in reports}
            return product, len(scans)

        await start_anew(store, {"1": review("a")})
        assert await worst() == ("a", 1)
        await apply(store, {"2": review("b", domain="car")})
        assert await worst() == ("a", 1)
        await start_anew(store, {"1": review("rebuilt")})
        assert await worst() == ("rebuilt", 2)
        await apply(store, {"1": review("edited")})
        assert await worst() == ("edited", 3)

    deployment.query(work)


def test_a_ranking_of_format_1_is_never_stale_as_its_workers_mark_no_change(deployment):
    async def work(store):
        kept = Summaries()
        for product in "a", "b":
            await apply(store, {"1": review(product)})
            await as_format_1(store)
            assert (await top_products(store, "printer", INK, kept)).rows[0].product == product

    deployment.query(work)


def test_the_least_lately_used_ranking_makes_room(deployment, monkeypatch, scans):
    monkeypatch.setattr(summaries, "_MOST_KEPT_SIZE", 2)

    async def work(store):
        await start_anew(store, {domain: review("p", domain=domain) for domain in "abc"})
        kept = Summaries()
        for domain, made in zip("abacab", [1, 2, 2, 3, 3, 4], strict=True):
            await top_products(store, domain, INK, kept)
            assert len(scans) == made

    deployment.query(work)


TERMS = st.lists(st.sampled_from(["ink", "paper"]), unique=True)
REVIEWS = st.builds(
    review, st.sampled_from([None, "a", "a\tb"]), st.sampled_from([None, JANUARY, JANUARY + 1]), TERMS, TERMS
)
BATCHES = st.dictionaries(st.sampled_from("123456"), REVIEWS | st.none(), min_size=1)


async def assert_answers(store, current):
    kept, totals = Summaries(), MemoryTotals(shipped_analyzer(), current.values())
    assert await top_products(store, "printer", INK, kept) == totals.ask(INK)
    for product in None, "a", "a\tb":
        for months in ALL_TIME, ONLY_JANUARY:
            wanted = totals.ask(Periods("printer", "ink", product, months))
            assert await periods(store, kept, product, months) == wanted
            chosen = {id_: each for id_, each in current.items() if product in (None, each.product)}
            ids = [id_ for id_, each in chosen.items() if "ink" in each.blamed and each.month in months]
            ids.sort(key=lambda id_: (current[id_].time or PUBLISHED, id_), reverse=True)
            assert list(await complaints(store, 2, product, months)) == ids[:2]


@settings(max_examples=20)
@given(first=BATCHES, second=BATCHES, third=BATCHES, writes_before_the_cut=st.integers(0, 8))
def test_answers_hold_through_edits_and_a_migration(
    deployment, monkeypatch, first, second, third, writes_before_the_cut
):
    monkeypatch.setattr(backfill, "_BATCH", 2)

    async def work(store):
        reviews = {"0": review("a")} | first
        await start_anew(store, reviews)

        async def check():
            await assert_answers(store, {id_: each for id_, each in reviews.items() if each})

        await as_format_1(store)
        await check()

        left = iter(range(writes_before_the_cut))

        def begin_until_cut():
            if next(left, None) is None:
                raise InterruptedError
            return store.transaction()

        with suppress(InterruptedError):
            await backfill_reviews(store, begin_until_cut)
        # A worker of format 1 goes on, and leaves what was derived so far as it is.
        derived = [key for each in ADDED_IN_FORMAT_2 for key in await store.redis.keys(store.keys.private(each))]
        dumps = {key: await store.redis.dump(key) for key in derived}
        await apply(store, second)
        reviews |= second
        await as_format_1(store)
        for key, dump in dumps.items():
            await store.redis.restore(key, 0, dump)
        await check()

        await asyncio.gather(*(backfill_reviews(store, store.transaction) for _ in range(2)))
        await store.redis.hset(store.keys.meta, "rules", 1)
        await check()
        await apply(store, third)
        reviews |= third
        await check()

    deployment.query(work)
