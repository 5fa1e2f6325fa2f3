"""Where in Kafka to find the events behind a row."""

from opinery.base.rows import PhotoRow
from opinery.photos.contribution import PERSON_BYTES, CommentContribution
from opinery.questions.showing import LatestSentences
from opinery.reviews.contribution import ReviewContribution
from opinery.reviews.rules import Polarity
from opinery_streams.store import review_keys
from opinery_streams.store.comments import LAST_SORT_KEY, NOBODY, comment_records, id_in
from opinery_streams.store.connection import Store
from opinery_streams.store.records import Record
from opinery_streams.store.reviews import review_records

_PAGE = 500


async def photo_row(store: Store, photo: str) -> PhotoRow | None:
    (values,) = await store.read([("HMGET", store.keys.photo(photo), "po", "gs", "quality", "comments")])
    po, gs, quality, comments = values
    return PhotoRow(photo, float(po), float(gs), float(quality), int(comments)) if comments else None


async def photo_rank(store: Store, row: PhotoRow) -> tuple[int | None, int]:
    """Its rank by quality, with ties by name, and the number of ranked photos."""
    key, score = store.keys.photos("quality"), repr(row.quality)
    from_bottom, above, below, size = await store.read(
        [
            ("ZRANK", key, row.photo),
            ("ZCOUNT", key, f"({score}", "+inf"),
            ("ZCOUNT", key, "-inf", f"({score}"),
            ("ZCARD", key),
        ]
    )
    return None if from_bottom is False else max(1, above + from_bottom - below + 1), size


async def counting_comments(store: Store, photo: str, limit: int) -> dict[str, Record[CommentContribution]]:
    """Up to `limit` of the comments that count, by id."""
    firsts: dict[bytes, str] = {}
    start = b"-"
    while len(firsts) < limit:
        (page,) = await store.read([("ZRANGEBYLEX", store.keys.thread(photo), start, "+", "LIMIT", "0", str(_PAGE))])
        for entry in page:
            person = entry[:PERSON_BYTES]
            firsts.setdefault(entry if person == NOBODY else person, id_in(entry))
            start = b"(" + (entry if person == NOBODY else person + LAST_SORT_KEY)
        if len(page) < _PAGE:
            break
    records = await comment_records(store).read(store, list(firsts.values())[:limit])
    return {id_: record for id_, record in records.items() if record.value and record.value.photo == photo}


async def latest_remarks(
    store: Store, question: LatestSentences, term: str, polarity: Polarity
) -> dict[str, Record[ReviewContribution]]:
    """The latest reviews that say so, by id."""
    key = await _narrowest_index(store, question, term, polarity)
    limit = question.limit
    start, end = map(str, question.months.milliseconds())
    found: dict[str, Record[ReviewContribution]] = {}
    skip, size = 0, limit
    while True:
        (ids,) = await store.read([("ZREVRANGEBYSCORE", key, end, start, "LIMIT", str(skip), str(size))])
        for id_, record in (await review_records(store).read(store, map(bytes.decode, ids))).items():
            if record.value and question.wants(record.value, [term], polarity):
                found[id_] = record
        if len(found) >= limit or len(ids) < size:
            return dict(list(found.items())[:limit])
        skip, size = skip + size, _PAGE


async def _narrowest_index(store: Store, question: LatestSentences, term: str, polarity: Polarity) -> str:
    remarks = review_keys.RemarkKeys(store.keys, question.kind, question.domain, term, polarity)
    if await review_keys.are_complete(store):
        if question.product is not None:
            return remarks.of_product(question.product)
        if question.months.is_bounded:
            return remarks.timed()
    return remarks.every()
