from datetime import UTC, datetime

import pytest

from opinery.base.errors import OpineryError
from opinery.base.events import Comment, Deletion
from opinery_streams.files.repeats import Repeats
from tests.support.command import opinery
from tests.support.tables import as_json_lines

TV = {"kind": "reviews", "constants": {"domain": "tv"}}


def test_a_shops_json_dump(read):
    first = {"overall": 5.0, "reviewTime": "01 2, 2020", "reviewerID": "U1", "asin": "0012", "style": {"Size:": "S"}}
    first |= {"reviewerName": "Al", "reviewText": "Uses ink.", "summary": "Thirsty", "unixReviewTime": 1577923200}
    second = {name: value for name, value in first.items() if name != "reviewText"} | {"image": ["x"]}
    found = read(as_json_lines([first, second]), **TV)
    assert found.each("text") == ["Thirsty\nUses ink.", "Thirsty"]
    assert found.notes == [
        "took reviewText as text, summary as title, asin as product, unixReviewTime as time, overall as rating; "
        "left reviewTime, reviewerID, style.Size:, reviewerName, image"
    ]
    assert (found.events[0].product, found.events[0].time) == ("0012", datetime(2020, 1, 2, tzinfo=UTC))


def test_a_scrape_with_titles_and_long_cells(read):
    content = 'body,Product_ID,title,size_for_review,rating_for_review\n"One.\n\nTwo.",B01,Fine,Size: 9,5.0 out of 5\n'
    (review,) = read(content, **TV).events
    assert (review.text, review.product) == ("Fine\nOne.\n\nTwo.", "B01")
    assert read(content, columns={"text": "BODY"}, **TV).each("text") == ["One.\n\nTwo."]
    assert read(content, columns={"text": "title"}, **TV).each("text") == ["Fine"]


def test_a_table_from_r(read):
    content = '"","photoId","comments"\r\n"1","407","Très beau café <U+0001F44D>"\r\n"2","407",NA\r\n'
    found = read(content.encode("cp1252"))
    assert found.each("text") == ["Très beau café 👍", ""]
    assert found.notes[-1] == "took photoId as photo, comments as text; left #1"
    assert not {"1", "2"} & set(found.each("id"))


def test_an_app_stores_export(read):
    header = "reviewId,userName,userImage,Review,score,thumbsUpCount,reviewCreatedVersion,at,replyContent,repliedAt"
    row = "r1,Al,x,Slow,1,0,8.6,6/22/2021 2:20,Sorry,7/1/2021 0:00,newest,com.app"
    (review,) = read(f"{header},sortOrder,appId\n{row}\n", **TV).events
    assert (review.text, review.product, review.time) == ("Slow", "com.app", datetime(2021, 6, 22, 2, 20, tzinfo=UTC))
    assert review.id != "r1"


def test_a_beauty_shops_export(read):
    content = "Review_ID,Rating,Location,Rating_Submit_Dt,Username,Review\nR1,1,USA,2022-05-26T12:58:00.430Z,Al,Dry\n"
    assert read(content, **TV).notes == [
        "took Review as text, Rating as rating; left Review_ID, Location, Rating_Submit_Dt, Username",
        "no column is known as the time: if it is Rating_Submit_Dt, add --column time=Rating_Submit_Dt",
    ]
    (review,) = read(content, columns={"id": "Review_ID", "time": "Rating_Submit_Dt"}, **TV).events
    assert (review.id, review.time.year) == ("R1", 2022)


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        ("photo,Body,The Comment,Comments\n", {}, "--column text=Body or --column text=Comments"),
        ("photo,text,text\n", {}, "--column text=text or --column 'text=text #2'"),
        ("photo,text,date,time\n", {}, "--column time=date or --column time=time"),
        ("photo,text,id,ID\n", {}, "--column id=id or --column id=ID"),
        ("photo,words,type\np,hi,comment\n", {"time": ""}, "(perhaps --column text=words). The columns are"),
        ("p1,Nice shot\n", {}, "The columns are p1, Nice shot"),
        ("photo,text\n", {"author": "who"}, "--column author=who names no column. The columns are photo, text"),
        ('{"photo": "p", "text": "a"}\n', {"author": "who"}, "names no column"),
        ('{"text": "a"}\n', {}, "add --column photo=NAME"),
    ],
)
def test_a_doubt_lists_the_columns_and_the_flag(read, content, columns, message):
    with pytest.raises(OpineryError) as refusal:
        read(content, columns=columns)
    assert message in str(refusal.value)


def test_a_photos_title_is_nobodys_opinion(read):
    assert read("photo,title,text\np,Beautiful light,Hm\n").each("text") == ["Hm"]


def test_names_that_many_share_are_no_author(read):
    names = ["Anonymous", "A Google user", "[deleted]", "NULL", "NA", "guest", "Ann", "王"]
    found = read("photo,text,username\n" + "".join(f"p,Nice,{name}\n" for name in names))
    assert found.each("author") == [None] * 6 + ["Ann", "王"]


def test_cells_from_databases_and_spreadsheets(read):
    rows = ["NULL,p,None,NA,\\N,", '"=""007""", 12.0 ,x,n/a,NaT,no', "9,4.07749E+10,x,,,", "8,,,,,TRUE", "Total,5,,,,"]
    found = read("\n".join(["id,photo,text,region,time,deleted", *rows]))
    assert found.events == [
        Comment(found.events[0].id, "p", "None", region="na"),
        Comment("007", "12", "x"),
        Deletion("8"),
    ]
    assert found.events[0].id != "NULL"
    assert list(found.bad) == ["line 4", "line 6"]


def test_json_keys_that_are_nested_or_come_late(read):
    rows = [{"photo": {"id": 7}, "body": "x" * 100, "n": float("nan")}] * 1000
    found = read(as_json_lines([*rows, {"photo": {"id": 8}, "body": None, "user": {"id": "u"}}]))
    assert (found.bad, found.events[0].photo, found.events[-1].author) == ({}, "7", "u")
    assert found.notes[-1].startswith("from line 1001, took")


def test_the_command_says_what_it_took_and_merged():
    table = "Photo;Comment;Posted at;Likes\n" + "p;Nice shot;2024-01-02;1\n" * 3
    said = opinery("analyze", "comments", "-", stdin=table).stderr
    assert "took Photo as photo, Comment as text, Posted at as time; left Likes" in said
    assert "Merged 2 repeated rows" in said
    assert len(said.splitlines()) == 2


def test_a_messages_other_keys_are_left_as_on_a_topic(read):
    found = read(as_json_lines([{"photo": "p", "text": "Nice", "reviewer": "Al", "likes": 3}]))
    assert found.each("author") == [None]
    assert found.notes[0].endswith("add --column author=reviewer")


DAY = "2023-05-17T00:00:00Z"


@pytest.mark.parametrize(
    "content",
    [
        f"date,variation,verified_reviews,feedback\n{DAY},K9,Loud fan,1\n",
        f"body,review_date,product_id,product_handle\nLoud fan,{DAY},,K9\n",
        f"review,comments,dateCreated,productId\nLoud fan,3,{DAY},K9\n",
        f"text,date,time,business_id\nLoud fan,{DAY},tea,K9\n",
        f"text,created_at,published_at,sku\nLoud fan,{DAY},{DAY},K9\n",
        f"Package Name,Review Submit Date and Time,Review Text,Developer Reply Text\nK9,{DAY},Loud fan,Sorry\n",
        as_json_lines([{"text": "Loud fan", "dates": {"publishedDate": DAY}, "businessUnit": {"id": "K9"}}]),
        as_json_lines([{"content": {"label": "Loud fan"}, "updated": {"label": DAY}, "app_id": "K9"}]),
    ],
)
def test_shapes_of_reviews(read, content):
    assert read(content, **TV).events == read(f"text,product,time\nLoud fan,K9,{DAY}\n", **TV).events


@pytest.mark.parametrize(
    "content",
    [
        f"comment_post_ID,comment_author,comment_date,comment_content,user_id\np,al,{DAY},Nice,0\n",
        f"postUrl,owner,ownerUsername,timestamp,text\np,\"{{'id': '5'}}\",al,{DAY},Nice\n",
        as_json_lines([{"postId": "p", "owner": {"id": 5}, "ownerUsername": "al", "timestamp": DAY, "text": "Nice"}]),
        as_json_lines([{"data": {"link_id": "p", "author": "al", "created_utc": DAY, "body": "Nice"}}]),
        as_json_lines(
            [{"snippet": {"videoId": "p", "authorChannelId": "al", "publishedAt": DAY, "textOriginal": "Nice"}}]
        ),
    ],
)
def test_shapes_of_comments(read, content):
    assert read(content).events == read(f"photo,author,time,text\np,al,{DAY},Nice\n").events


def test_a_flag_is_no_text(read):
    with pytest.raises(OpineryError, match="perhaps --column text=said"):
        read("feedback,said\n1,A loud fan\n0,Dim\n", **TV)


def test_an_owner_who_changes_on_one_photo_is_the_author(read):
    found = read("photo,owner_id,text\np,al,Nice\np,bo,Dull\n")
    assert (found.each("author"), found.each("owner")) == (["al", "bo"], [None, None])
    assert read("photo,owner_id,text\np,al,Nice\np,al,Dull\n").each("owner") == ["al", "al"]


def test_a_products_title_is_nobodys_opinion(read):
    rows = "".join(f"{sku},Quiet {sku},Loud {n}\n" for sku in "AB" for n in range(3))
    assert read("sku,title,text\n" + rows, **TV).each("text")[0] == "Loud 0"


def test_an_id_that_repeats_is_no_id(read):
    content = "id,text\nK9,Loud\nK9,Dim\n"
    assert read(content, **TV).events == read("text\nLoud\nDim\n", **TV).events
    assert read(content, columns={"id": "id"}, **TV).each("id") == ["K9", "K9"]


def test_ids_that_restart_late_merge_no_rows(read):
    found = read("id,photo,text\n" + "".join(f"{n},{photo},Nice\n" for photo in "pq" for n in range(1100)))
    assert len(set(found.each("id"))) == 2200
    assert found.notes[-1].startswith("line 1102 has the id of a different row")


def test_edits_keep_their_id(read):
    assert read("id,photo,author,text\n1,p,al,Nice\n1,p,al,Dull\n").each("id") == ["1", "1"]
    log = [{"id": 1, "body": "Loud"}, {"id": 1, "body": "Dim"}, {"id": 1, "deleted": True}]
    assert read(as_json_lines(log), **TV).each("id") == ["1"] * 3


def test_a_merge_of_different_texts_is_told_apart():
    repeats = Repeats()
    list(repeats.watch(Comment("1", "p", text) for text in ["Nice", "Nice", "Dull"]))
    assert "Merged 2 repeated rows" in repeats.summary()
    assert "1 replaced another text or photo" in repeats.summary()


def test_a_rating_is_found_and_never_refuses_a_file_or_a_row(read):
    content = "text,Rating,Rating\nA,4.0 out of 5 stars,1\nB,3/5,2\nC,#REF!,3\nD,,4\n"
    assert read(content, **TV).each("rating") == [4, 3, None, None]
