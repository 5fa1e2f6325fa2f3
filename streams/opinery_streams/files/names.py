"""Each field's entry: its columns' usual names, how a cell is read, and what the cells should hold."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from opinery.base.events import Kind
from opinery.base.stars import stars_in
from opinery_streams.files import cells
from opinery_streams.files.dates import Dates

_NOT_COMPARED = re.compile(r" #[0-9]+$|[\W_]")  # " #2" marks a header's second column of one name
_WRAPPING = re.compile(r"^((?i:reviews?|comments?|toplevel|snippet|attributes|fields|data|node|dates)(?![a-z])[\W_]*)+")
_NO_PROSE = re.compile(r"[-+0-9.,:/ ]+|true|false|yes|no|https?://\S+", re.IGNORECASE)


@lru_cache(4096)
def plain(name: str) -> str:
    return _NOT_COMPARED.sub("", name.casefold())


@dataclass(frozen=True)
class Field:
    # In groups, of which the earlier wins. Add names at the end: a change of column changes the ids of published rows.
    names: tuple[str, ...]
    read: Callable[[object], object] = cells.name
    holds: Callable[[str], bool] = bool
    hint: str = "(?!)"  # a pattern for other names, to suggest when the field has no column
    takes_first: bool = False  # of equally likely columns, where the others ask which is meant

    def rank(self, name: str) -> int | None:
        """Whole names come before wrapped ones, such as snippet.publishedAt."""
        unwrapped = _WRAPPING.sub("", name).removesuffix(".label")
        forms = [plain(name), plain(unwrapped)] if len(self.names) > 1 else [plain(name)]
        matches = (form in group.split() for form in forms for group in self.names)
        return next((rank for rank, is_match in enumerate(matches) if is_match), None)


@dataclass(frozen=True)
class Schema:
    fields: Mapping[str, Field]
    required: tuple[str, ...]  # the first is the one by which a header is known
    takes_flags: bool = True


def _is_prose(written: str) -> bool:
    return not _NO_PROSE.fullmatch(written)


def _is_date(written: str) -> bool:
    dates = Dates(None)
    return dates.is_in_doubt(written) or bool(dates.standard(written))


def _text(own_names: str) -> Field:
    usual = "body content message feedback comment comments review reviews"
    rarer = ("textoriginal rawmessage", "textdisplay contentrendered verifiedreviews", "reviewdescription")
    return Field(("text", own_names, usual, *rarer), cells.text, _is_prose, hint="")


_TIME = Field(
    (
        "unixreviewtime unixtime unixtimestamp createdutc timestamp datetime",
        "time date at created createdat createdon createdtime createddate creationdate datecreated datecreate"
        " createtime posted postedat postedon posteddate dateposted published publishedat publisheddate datepublished"
        " submitted submittedat submitdate submissiondate submissiontime datesubmitted"
        " reviewdate reviewtime reviewedat reviewsdate commentdate commenttime commentedat",
        "timestampcreated unixtimestampcreated createdatutc publishedatdate dategmt dateutc timecreated",
        "submitdateandtime dateofreview timeparsed sorttimestamp",
        "updatedlabel",  # the only time in the App Store's feed
    ),
    cells.value,
    _is_date,
    hint="date|time|created|updated|posted|publish|when|day|dt$|at$",
)
_PHOTO = Field(
    (
        "photo",
        "photoid imageid pictureid imgid picid mediaid",
        "image picture img pic photoname imagename filename",
        "photourl imageurl",
        "postid videoid submissionid linkid threadid",
        "post thread shortcode postshortcode",
        "posturl videourl",
    ),
    hint="photo|image|media|post|url|link",
)
_ID, _DELETED = Field(("id",)), Field(("deleted",), cells.flag)

EVENTS: dict[Kind, Schema] = {
    "reviews": Schema(
        {
            "id": _ID,
            "domain": Field(("domain",)),
            "text": _text("reviewtext reviewstext reviewbody reviewcontent"),
            "title": Field(
                ("reviewtitle reviewstitle reviewheadline reviewsummary", "title headline", "summary subject"),
                cells.text,
            ),
            "product": Field(
                (
                    "product",
                    "productid asin sku itemid appid",
                    "parentasin productname producttitle itemname appname item app",
                    "asins productasin productsku productexternalid packagename businessid businessunitid placeid",
                    "producthandle handle businessname companyname",
                    "producturl variation",
                ),
                cells.product,
                hint="product|item|model|^app(?!.*version)|game|business|company|listing|variant|^name$",
            ),
            "time": _TIME,
            "rating": Field(
                ("rating", "stars starrating reviewrating reviewsrating", "overall overallrating imrating", "score"),
                cells.rating,
                lambda written: stars_in(written) is not None,
                takes_first=True,
            ),
            "deleted": _DELETED,
        },
        required=("text", "domain"),
    ),
    "comments": Schema(
        {
            "id": _ID,
            "photo": _PHOTO,
            "text": _text("commenttext commentbody commentcontent"),
            "title": Field(("commenttitle",), cells.text),  # a bare "title" is the photo's, and nobody's opinion
            # Ids come before names, which two people can share. Display names are never taken.
            "author": Field(
                (
                    "author",
                    "authorid commenterid",
                    "commentauthor",  # WordPress, whose user_id is 0 for all but the blog's own writers
                    "userid reviewerid",
                    "commenter authorname",
                    "username user reviewer",
                    "authorchannelid authorchannelidvalue fromid userpk",
                    "authorusername userusername fromusername ownerusername",
                ),
                cells.person,
            ),
            "owner": Field(
                ("owner", "ownerid photoownerid photographerid", "photoowner ownername photographer"), cells.person
            ),
            "region": Field(("region",), cells.region),
            "time": _TIME,
            "deleted": _DELETED,
            "hide_photo": Field(("hidephoto",)),
            "show_photo": Field(("showphoto",)),
        },
        required=("text", "photo"),
    ),
}
RATINGS = Schema(
    {
        "photo": _PHOTO,
        "rating": Field(("rating", "score stars meanrating averagerating avgrating meanscore"), cells.value),
    },
    required=("rating", "photo"),
    takes_flags=False,
)
