"""Removes markup, links and group invitations, and leaves every other character in its place.

Each pattern either stops at the next place where it could start or runs to the end, so time is linear.
"""

import html
import re
import sys

from opinery.text.splitter import FILLER

_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b[^<>]*+>.*?(?:</\1>|\Z)", re.I | re.S)
# Attributes need an "=", so that "a <b and c> d" stays text.
_TAG = re.compile(r"</?([a-z][a-z0-9]*+)(?:\s[^<>=]*+=[^<>]*+|\s*+/?)>|\[/?(b|i|u|img|quote|url)(?:=[^\[\]]*+)?]", re.I)
_LINE_TAGS = frozenset("br p div li tr hr blockquote quote h1 h2 h3 h4 h5 h6".split())
_STYLE_TAGS = frozenset("b i u s em strong span font".split())
_ESCAPE = re.compile(r"&(?:amp;)?(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});|<U\+([0-9A-F]{4,8})>")
_LINK = re.compile(
    r"\[https?://[^\s\[\]]*+]"  # Flickr's mention of a person
    r"|(?:https?://|\bwww\.|(?<![\w.-])[\w.-]{1,60}\.(?:com|org|net|ly|kr|gl|co|be|in)(?=/))"
    r"[^\s<>\"]*[^\s<>\".,!?)]",
    re.I,
)

_GROUP_LINK = re.compile(r"<a\s(?=[^<>]*?/groups/)[^<>]*+>(?:(?!</?a\b).)*+(?:</a>)?", re.I | re.S)
_HIDDEN_LINK = re.compile(
    r"<a\s(?=[^<>]*?href)(?:[^<>]*+>(?:\s|&nbsp;)*+</a>|[^<>]*?(?:display:\s*+none|visibility:\s*+hidden)[^<>]*+>)",
    re.I,
)
_EMPHASIS = re.compile(r"<(b|strong|i|em)>.*?(?:</\1>|\Z)", re.I | re.S)
_SENTENCE = re.compile(r"[^.!?\n]++[.!?]*+")
_STOCK_INVITATION = re.compile(
    r"(?:hi, )?i\S{0,6}m an admin for a group called.{0,400}?added to \w+ group!?", re.I | re.S
)
_INVITATION = re.compile(
    r"\badmin (?:for|of) (?:a|the) group|\binvited? (?:you )?to (?:add|post|join|submit)\b"
    r"|\b(?:(?:add|post|submit)\b.{0,40}\b(?:to|in)|join|(?:seen|found|saw)\b.{0,30}\bin|added to) "
    r"(?:our|my) (?:\w+ ){0,3}group\b|\bplease (?:add|post|join)\b.{0,60}\b(?:group|pool)\b"
    r"|\b(?:group|pool|community) (?:called|named)\b|\b(?:add|post|submit)\b.{0,40}\bto our pool\b"
    r"|\binvite only\b|\btag your photo\b|\b(?:seen|admired|viewed) in\b.{0,60}\b(?:awards?|pool|group)\b",
    re.I,
)
# Beside a link to a group, these words are enough to give a template away.
_TEMPLATE = re.compile(
    r"\b(?:groups?|pool|award\w*|invit\w+|admin\w*|tag|post\w*|contest\w*|vote|join|please add|give you"
    r"|(?:seen?|viewed|found|admired|appreciated|vist[ao]) (?:in|en|on|at|dentro))\b",
    re.I,
)


def has_hidden_link(text: str) -> bool:
    """A link that readers can't see is there for search engines. Groups' templates have empty ones by mistake."""
    return "<" in text and any("/groups/" not in link[0] for link in _HIDDEN_LINK.finditer(text))


def clean(text: str) -> str:
    """The text at the same length, with spaces or `FILLER` in place of all that its writer did not say."""
    if "<" in text or "[" in text:
        text = _without_markup(text)
    if "/" in text or "ww." in text:
        text = _LINK.sub(_blank, text)
    if "&" in text or "<U+" in text:
        text = _ESCAPE.sub(_unescape, text)
    lower = text.lower()
    if "group" in lower or "invite" in lower or "pool" in lower or "award" in lower or "community" in lower:
        text = _without_sentences(_INVITATION, _STOCK_INVITATION.sub(_blank, text))
    return text


def _without_markup(text: str) -> str:
    text = _HIDDEN.sub(_blank, text)
    # The link turns into a template word, and so takes the rest of its sentence with it.
    text, group_links = _GROUP_LINK.subn(lambda link: " group".ljust(len(link[0])), text)
    if not group_links:
        return _TAG.sub(_replace_tag, text)
    text = _TAG.sub(_replace_tag, _EMPHASIS.sub(_blank, _STOCK_INVITATION.sub(_blank, text)))
    return _without_sentences(_TEMPLATE, _LINK.sub(_blank, text))


def _without_sentences(cue: re.Pattern[str], text: str) -> str:
    return _SENTENCE.sub(lambda sentence: _blank(sentence) if cue.search(sentence[0]) else sentence[0], text)


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _replace_tag(tag: re.Match[str]) -> str:
    name, (start, end) = (tag[1] or tag[2]).lower(), tag.span()
    if name in _LINE_TAGS:
        return "\n".ljust(end - start)
    inside_word = tag.string[start - 1 : start].isalpha() and tag.string[end : end + 1].islower()
    return FILLER * (end - start) if inside_word and name in _STYLE_TAGS else _blank(tag)


def _unescape(escape: re.Match[str]) -> str:
    """An HTML entity, or a character as R writes it to a file."""
    meant = html.unescape(f"&{escape[1]};") if escape[1] else chr(min(int(escape[2], 16), sys.maxunicode))
    if len(meant) > 2:  # no entity after all
        return escape[0]
    if meant.isspace():
        return meant.ljust(len(escape[0]))
    # The character goes on the far side from its word, so that the word's span covers the whole escape.
    follows_letter = escape.string[escape.start() - 1 : escape.start()].isalpha()
    return (meant.rjust if follows_letter else meant.ljust)(len(escape[0]), FILLER)
