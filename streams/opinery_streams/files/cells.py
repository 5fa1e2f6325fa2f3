"""A cell's value, without what spreadsheets, R and databases do to it."""

import re
from contextlib import suppress
from datetime import date

from opinery.base.errors import BadEvent

_NO_TEXT = frozenset(["NA", "NULL", "\\N"])
_NO_VALUE = _NO_TEXT | set("N/A n/a #N/A <NA> null None NaN nan NaT".split())
_FORMULA_ERRORS = frozenset("#REF! #VALUE! #NAME? #DIV/0! #NUM! #NULL! #SPILL! #CALC! #ERROR!".split())
# Many people's comments carry these, and only one comment of an author counts on a photo.
_NOBODY = re.compile(
    r"\W*(anon|anonymous( user| coward)?|guest( user)?|unknown( user)?|visitor|(deleted|removed)( user| account)?"
    r"|a? ?(google|facebook|flickr|instagram) user|(amazon |kindle )?customer|-?0|-1|)\W*",
    re.IGNORECASE | re.ASCII,
)
_ROUNDED = re.compile(r"[0-9]([.,][0-9]+)?[eE]\+[0-9]{2}")
_DRESSED_NUMBER = re.compile(r'="([^"]*)"|([0-9]+)\.0')  # to keep Excel off it; by pandas, in a column with gaps
_R_ESCAPE = re.compile(r"<U\+(000[1-9A-F][0-9A-F]{4}|(?!D[89A-F])[0-9A-F]{4})>")
_FLAGS = dict.fromkeys(["true", "t", "yes", "y", "1"], True) | dict.fromkeys(["false", "f", "no", "n", "0"], False)


def written(cell: object) -> str | None:
    """Any single value as text."""
    if cell is None or type(cell) is str:
        return cell
    if isinstance(cell, float):  # past 2**53 it has lost digits
        return None if cell != cell else str(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else f"{cell:.15G}"
    if isinstance(cell, date):
        return cell.isoformat()
    if isinstance(cell, BadEvent):
        raise BadEvent(str(cell))
    if isinstance(cell, bytes):
        with suppress(UnicodeDecodeError):
            return cell.decode()
    if isinstance(cell, bytes | list | dict):
        raise BadEvent("holds no single text or number")
    return str(cell)


def text(cell: object) -> str:
    value = written(cell) or ""
    if value in _NO_TEXT:
        return ""
    return _R_ESCAPE.sub(lambda match: chr(int(match[1], 16)), value) if "<U+" in value else value


def value(cell: object) -> str | None:
    content = (written(cell) or "").strip()
    return content if content and content not in _NO_VALUE else None


def name(cell: object) -> str | None:
    content = value(cell)
    if content in _FORMULA_ERRORS:
        raise BadEvent(f"holds the spreadsheet error {content}: mend its formula")
    if content and _ROUNDED.fullmatch(content):
        raise BadEvent(f"holds {content}, a number that has lost digits: export that column as text")
    if content and (dressed := _DRESSED_NUMBER.fullmatch(content)):
        return dressed[1] or dressed[2]
    return content


def product(cell: object) -> str | None:
    content = value(cell)
    return content if content and content.endswith(".0") and len(content) <= len("10.0") else name(cell)  # a version


def person(cell: object) -> str | None:
    content = name(cell)
    is_nobody = content and len(content) <= 30 and content.isascii() and _NOBODY.fullmatch(content)
    return None if is_nobody else content


def region(cell: object) -> str | None:
    return "NA" if cell == "NA" else value(cell)  # North America, or Namibia


def rating(cell: object) -> str | None:
    """No row is refused for its rating."""
    with suppress(BadEvent):
        return value(cell)
    return None


def flag(cell: object) -> bool:
    content = value(cell) or "false"
    if content.lower() not in _FLAGS:
        raise BadEvent("must be true or false")
    return _FLAGS[content.lower()]
