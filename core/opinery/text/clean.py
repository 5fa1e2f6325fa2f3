"""Removes a comment's links and group invitations, and leaves every other character in its place.

Each pattern either stops at the next place where it could start or runs to the end, so time is linear.
"""

import re

from opinery.text.mend import blank, mend, without_hidden_markup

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
    """The mended comment, with spaces in place of all that its writer did not say."""
    group_links = 0
    if "<" in text:
        # The link turns into a template word, and so takes the rest of its sentence with it.
        text, group_links = _GROUP_LINK.subn(lambda link: " group".ljust(len(link[0])), without_hidden_markup(text))
    if group_links:
        text = _EMPHASIS.sub(blank, _STOCK_INVITATION.sub(blank, text))
    text = mend(text)
    if "/" in text or "ww." in text:
        text = _LINK.sub(blank, text)
    if group_links:
        text = _without_sentences(_TEMPLATE, text)
    lower = text.lower()
    if "group" in lower or "invite" in lower or "pool" in lower or "award" in lower or "community" in lower:
        text = _without_sentences(_INVITATION, _STOCK_INVITATION.sub(blank, text))
    return text


def _without_sentences(cue: re.Pattern[str], text: str) -> str:
    return _SENTENCE.sub(lambda sentence: blank(sentence) if cue.search(sentence[0]) else sentence[0], text)
