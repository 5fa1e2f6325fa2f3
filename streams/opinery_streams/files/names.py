"""The usual names of each field's column. A name is compared whole, without its case and punctuation."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from opinery.events import Kind

_NOT_COMPARED = re.compile(r" #[0-9]+$|[\W_]")  # " #2" marks a header's second column of one name


def plain(name: str) -> str:
    return _NOT_COMPARED.sub("", name.casefold())


@dataclass(frozen=True)
class Schema:
    """Each field's names, in groups: a name in an earlier group wins, and two in one group are a doubt."""

    names: Mapping[str, tuple[str, ...]]
    required: tuple[str, ...]  # the first is the one by which a header is known
    takes_flags: bool = True


_TIME = (
    "unixreviewtime unixtime unixtimestamp createdutc timestamp datetime",
    "time date at created createdat createdon createdtime createddate creationdate datecreated datecreate createtime"
    " posted postedat postedon posteddate dateposted published publishedat publisheddate datepublished"
    " submitted submittedat submitdate submissiondate submissiontime datesubmitted"
    " reviewdate reviewtime reviewedat reviewsdate commentdate commenttime commentedat",
)
_TEXT = "body content message feedback comment comments review reviews"
_PHOTO = (
    "photo",
    "photoid imageid pictureid imgid picid mediaid",
    "image picture img pic photoname imagename filename",
    "photourl imageurl",
)

EVENTS: dict[Kind, Schema] = {
    "reviews": Schema(
        {
            "id": (),
            "domain": ("domain",),
            "text": ("text", "reviewtext reviewstext reviewbody reviewcontent", _TEXT),
            "title": ("reviewtitle reviewstitle reviewheadline reviewsummary", "title headline", "summary subject"),
            "product": (
                "product",
                "productid asin sku itemid appid",
                "parentasin productname producttitle itemname appname item app",
            ),
            "time": _TIME,
            "deleted": ("deleted",),
        },
        required=("text", "domain"),
    ),
    "comments": Schema(
        {
            "id": (),
            "photo": _PHOTO,
            "text": ("text", "commenttext commentbody commentcontent", _TEXT),
            "title": ("commenttitle",),  # a bare "title" is the photo's, and its words are nobody's opinion
            # Ids come before names, which two people can share. Display names are never taken.
            "author": (
                "author",
                "authorid commenterid",
                "userid reviewerid",
                "commenter authorname",
                "username user reviewer",
            ),
            "owner": ("owner", "ownerid photoownerid photographerid", "photoowner ownername photographer"),
            "region": ("region",),
            "time": _TIME,
            "deleted": ("deleted",),
            "hide_photo": ("hidephoto",),
            "show_photo": ("showphoto",),
        },
        required=("text", "photo"),
    ),
}
RATINGS = Schema(
    {"photo": _PHOTO, "rating": ("rating", "score stars meanrating averagerating avgrating meanscore")},
    required=("rating", "photo"),
    takes_flags=False,
)
