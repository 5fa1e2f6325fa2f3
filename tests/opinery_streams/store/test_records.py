from functools import reduce

from hypothesis import given
from hypothesis import strategies as st

from opinery_streams.store.records import Record


def test_an_earlier_event_that_is_read_again_does_not_undo_a_later_one():
    current = Record(timestamp=20, partition=0, offset=7, value="edited")
    assert current.after(Record(10, 0, 3, "first")) == current


def test_the_current_event_replaces_its_own_value_when_it_is_read_again():
    assert Record(20, 0, 7, "old model").after(Record(20, 0, 7, "new model")).value == "new model"


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5), st.booleans()), min_size=1, max_size=12), st.randoms())
def test_an_order_beats_exactly_what_came_before_it_in_any_order_of_reading(sent, rng):
    logs, since_order = [[], [], []], []
    for number, (partition, timestamp, is_order) in enumerate(sent):
        ends = tuple(enumerate(map(len, logs))) if is_order else ()
        event = Record(timestamp, partition, len(logs[partition]), None if is_order else number, (), ends)
        logs[partition].append(event)
        since_order = [event] if is_order else [*since_order, event]
    latest = {each.partition: max(event.timestamp for event in logs[each.partition]) for each in since_order}
    winner = logs[max(latest, key=lambda partition: (latest[partition], partition))][-1]

    reading = []
    while unread := [log for log in logs if log]:
        reading.append(rng.choice(unread).pop(0))
    assert reduce(Record.after, reading).value == winner.value
    assert reduce(Record.after, reading * 2) == reduce(Record.after, reading)


def test_a_new_order_beats_a_lost_event_with_a_higher_offset_and_a_later_clock():
    assert Record(99, 0, 125, "lost").after(Record(1, 0, 121, None, (), ((0, 121),))).value is None


def test_an_event_at_a_reused_offset_is_not_outdated_by_the_lost_logs_end():
    deleted = Record(1, 1, 0, None, (), ((0, 130),))
    assert deleted.after(Record(2, 0, 121, "again"), is_unread=True).value == "again"
