"""Random histories, applied to real Redis in random batches, against the batch analysis."""

import asyncio
import secrets

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinery.analysis.batch import counted
from opinery.photos.contribution import CommentContribution
from opinery.photos.totals import OPINIONS
from opinery_streams.base.settings import Settings
from opinery_streams.store.applying import apply_events
from opinery_streams.store.connection import Conflict, Store
from opinery_streams.store.records import Record
from opinery_streams.store.totals import read_total

contributions = st.builds(
    CommentContribution,
    photo=st.sampled_from("pq"),
    region=st.sampled_from([None, "north"]),
    person=st.sampled_from([None, b"\xff" * 8, b"person-b"]),
    time=st.sampled_from([None, -5, 0, 7]),
    sums=st.none() | st.tuples(st.integers(-9, 9), st.integers(-9, 9)),
)
events = st.lists(
    st.tuples(st.sampled_from("abcdé"), st.integers(0, 3), st.integers(0, 2), st.none() | contributions),
    max_size=25,
)


def fresh_store(stack):
    return Store(Settings(redis=stack.redis_url, prefix=secrets.token_hex(6)))


def expected_totals(history):
    current = {}
    for id_ in {id_ for id_, _ in history}:
        records = [record for other, record in history if other == id_]
        decider = max(records, key=lambda record: (record.timestamp, record.partition)).partition
        if value := [record for record in records if record.partition == decider][-1].value:
            current[id_] = value
    return OPINIONS.tables(counted(current))


async def stored_totals(store):
    return {(photo,): table for photo in "pq" if (table := await read_total(store, OPINIONS, (photo,)))}


async def prepare(store, batch):
    transaction = store.transaction()
    await apply_events(transaction, "comments", batch)
    return transaction


@settings(max_examples=300)
@given(events, st.randoms(use_true_random=False))
def test_any_interleaving_and_any_rereading_gives_the_batch_totals(stack, drawn, rng):
    history = [(id_, Record(time, partition, n, value)) for n, (id_, time, partition, value) in enumerate(drawn)]

    async def check():
        async with fresh_store(stack) as store:
            for _ in range(2):
                partitions = [[each for each in history if each[1].partition == n] for n in range(3)]
                while unread := [partition for partition in partitions if partition]:
                    partition, size = rng.choice(unread), rng.randint(1, 6)
                    await (await prepare(store, partition[:size])).commit()
                    del partition[:size]
                assert await stored_totals(store) == expected_totals(history)

    asyncio.run(check())


@pytest.mark.parametrize(("rival", "conflicts"), [(b"person-a", True), (b"person-b", False)])
def test_two_workers_conflict_over_an_author_but_not_over_a_photo(stack, rival, conflicts):
    def comment(id_, person):
        return [(id_, Record(0, 0, 0, CommentContribution("p", None, person, None, (1, 1))))]

    async def race():
        async with fresh_store(stack) as store:
            first, second = (
                await prepare(store, comment("a", b"person-a")),
                await prepare(store, comment("b", rival)),
            )
            await first.commit()
            try:
                await second.commit()
            except Conflict:
                return True
            return False

    assert asyncio.run(race()) == conflicts
