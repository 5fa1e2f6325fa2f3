from opinery_streams.store.records import Record


def test_an_earlier_event_that_is_read_again_does_not_undo_a_later_one():
    standing = Record(timestamp=20, partition=0, offset=7, value="edited")
    assert standing.after(Record(10, 0, 3, "first")) == standing


def test_the_standing_event_replaces_its_own_value_when_it_is_read_again():
    assert Record(20, 0, 7, "old model").after(Record(20, 0, 7, "new model")).value == "new model"
