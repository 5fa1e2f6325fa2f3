"""Undoes what pages, exports and keyboards do to a text, and leaves every other character in its place.

Each pattern either stops at the next place where it could start or runs to the end, so time is linear.
"""

import html
import re
import sys
import unicodedata
from functools import cache
from string import ascii_letters

from opinery.text.splitter import FILLER, PADDING

_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b[^<>]*+>.*?(?:</\1>|\Z)", re.I | re.S)
_LINE_TAGS = frozenset("br p div li tr hr blockquote quote h1 h2 h3 h4 h5 h6".split())
_STYLE_TAGS = frozenset("b i u s em strong span font".split())
_TAG = re.compile(
    r"</?([a-z][a-z0-9]*+)(?:\s[^<>=]*+=[^<>]*+|\s*+/?)>"  # attributes need an "=", so "a <b and c> d" stays text
    r"|\[/?(b|i|u|img|quote|url)(?:=[^\[\]]*+)?]"
    rf"|&lt;/?({'|'.join(sorted(_LINE_TAGS | _STYLE_TAGS))}) ?/?&gt;",
    re.I,
)
_ESCAPE = re.compile(r"&(?:amp;)*(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});|<U\+([0-9A-F]{4,8})>")
# How UTF-8 begins when it is read in a one-byte encoding. ftfy is slow to import and to run, so it sees only these.
_MAYBE_GARBLED = re.compile(r"[\x80-\x9f]|[Â-ß‚√¬\uf8ffđğ≡Γ][^\x00-\x7f]|[à-ô][^\x00-\x7f]{2}|вЂ|рџ")
# What the upper half of a one-byte encoding can hold, and `PADDING`.
_HIGH_BYTES = re.compile(r"[\x80-\u2027\u2030-\u25ff\uf8ff\ufb01\ufb02\ufffd]{1,240}")
_STYLED = re.compile(r"[ɢ-ʟᴀ-ᴢꜰꜱꞯℂ-ℴⒶ-ⓩ！-～\U0001d400-\U0001d7ff\U0001f130-\U0001f189]")
_LETTER_NAME = re.compile(r"(?:LATIN LETTER SMALL CAPITAL|NEGATIVE \w+ LATIN CAPITAL LETTER) ([A-Z])")
_LOST_APOSTROPHE = re.compile(r"[\x19\x1a\ufffd](?<=[a-z].)(?=(?:[tsmd]|re|ve|ll)\b)", re.I)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f](?:(?<=\x1b)\[[0-9;]*+m)?")  # with a terminal's colours
# Straight after a word it takes an underscore, as "Cons:battery:" is no emoji.
_SHORTCODE = re.compile(r":(?:(?<!\w:)|(?=[a-z]++_))(?:[a-z][\w-]*+|[+-]1|100):")


def mend(text: str) -> str:
    """The text as its writer saw it, at the same length: spaces, `FILLER` and `PADDING` take up the spare room."""
    if "<" in text or "[" in text or "&" in text:
        text = _ESCAPE.sub(_unescape, _TAG.sub(_replace_tag, without_hidden_markup(text)))
    if not text.isascii():
        if _MAYBE_GARBLED.search(text):
            text = _HIGH_BYTES.sub(_ungarble, text)
        text = _STYLED.sub(lambda styled: _plain(styled[0]), text)
    if "\ufffd" in text or (not text.isprintable() and _CONTROL.search(text)):
        text = _CONTROL.sub(blank, _LOST_APOSTROPHE.sub("'", text))
    return _SHORTCODE.sub(_emojize, text) if ":" in text else text


def without_hidden_markup(text: str) -> str:
    return _HIDDEN.sub(blank, text)


def blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _in_place_of(match: re.Match[str], meant: str) -> str:
    room = len(match[0])
    return match[0] if len(meant) > room else meant.ljust(room, PADDING if meant.strip() else " ")


def _replace_tag(tag: re.Match[str]) -> str:
    name, (start, end) = (tag[1] or tag[2] or tag[3]).lower(), tag.span()
    if name in _LINE_TAGS:
        return _in_place_of(tag, "\n")
    inside_word = tag.string[start - 1 : start].isalpha() and tag.string[end : end + 1].islower()
    return FILLER * (end - start) if inside_word and name in _STYLE_TAGS else blank(tag)


def _unescape(escape: re.Match[str]) -> str:
    """An HTML entity, or a character as R writes it to a file."""
    meant = html.unescape(f"&{escape[1]};") if escape[1] else chr(min(int(escape[2], 16), sys.maxunicode))
    if len(meant) > 2:  # no entity after all
        return escape[0]
    return _in_place_of(escape, meant.replace("\xa0", " "))  # or it would join a garbled neighbour


def _ungarble(stretch: re.Match[str]) -> str:
    import ftfy

    text, (start, end) = stretch.string, stretch.span()
    # ftfy judges by the characters on each side too, and keeps them, as they are letters.
    left, right = (each if each in ascii_letters else "" for each in (text[start - 1 : start], text[end : end + 1]))
    garbled = stretch[0].replace(PADDING, "")
    meant = ftfy.fix_encoding(left + garbled + right).removeprefix(left).removesuffix(right)
    if meant == garbled:
        return stretch[0]
    # Each character took up one index for each of its bytes.
    spread = "".join(each.ljust(len(each.encode(errors="replace")), PADDING) for each in meant)
    return _in_place_of(stretch, spread if len(spread) <= len(stretch[0]) else meant)


@cache
def _plain(styled: str) -> str:
    if named := _LETTER_NAME.fullmatch(unicodedata.name(styled, "")):
        return named[1].lower()
    plain = unicodedata.normalize("NFKC", styled)
    return plain if len(plain) == 1 and plain.isascii() else styled


def _emojize(shortcode: re.Match[str]) -> str:
    import emoji

    return _in_place_of(shortcode, emoji.emojize(shortcode[0], language="alias"))
