import msgpack
from hypothesis import given, settings
from hypothesis import strategies as st

from opinery.base.rows import PhotoRow
from opinery.photos.ranking import rank_photos
from opinery.photos.totals import OPINIONS
from opinery.questions.rankings import TopPhotos
from opinery_streams.store import rankings
from opinery_streams.store.keys import Keys


@settings(max_examples=150)
@given(
    photos=st.dictionaries(
        st.text("abé", min_size=1), st.tuples(st.sampled_from([-0.1, 0, 1e-6, 7]), st.integers(1, 4))
    ),
    limit=st.none() | st.integers(1, 8),
    worst=st.booleans(),
    min_comments=st.integers(0, 5),
)
def test_paging_down_a_ranking_gives_the_top_of_the_whole(deployment, monkeypatch, photos, limit, worst, min_comments):
    monkeypatch.setattr(rankings, "_PAGE", 3)
    keys = Keys(deployment.prefix)
    deployment.redis.delete(keys.photos("quality"))
    for photo, (quality, comments) in photos.items():
        deployment.redis.zadd(keys.photos("quality"), {photo: quality})
        deployment.redis.hset(keys.total(OPINIONS, (photo,)), "", msgpack.packb([comments, comments, 0, 0]))
    wanted = [PhotoRow(photo, 0, 0, *row) for photo, row in photos.items() if row[1] >= min_comments]
    found = deployment.ask(TopPhotos("quality", "", limit, worst, min_comments))
    assert found == rank_photos(wanted, "quality", worst=worst)[:limit]
