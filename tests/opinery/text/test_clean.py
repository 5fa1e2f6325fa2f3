import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.base.events import MAX_TEXT_CHARACTERS
from opinery.text.clean import clean
from opinery.text.splitter import FILLER, PADDING

GROUP = '<a href="https://www.flickr.com/groups/owls/">Best Owls!</a>'
PIECES = [
    *"< > [ ] & ; / . ! = <b> </b> <br> <a </a> <!-- --> <script> [b] &amp; &#39; &#x0; &#1114112;".split(),
    *"&nbsp; &notit; &fjlig; &#1; <U+0001F44D> <U+FFFFFFFF> http:// www. group invited nice İ".split(),
    *[" ", "\n", GROUP],
]


def said(text):
    cleaned = clean(text)
    assert len(cleaned) == len(text)
    return " ".join(cleaned.replace(FILLER, "").replace(PADDING, "").split())


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("<b>Great</b> shot", "Great shot"),
        ("gr<i>ea</i>t", "great"),
        ("[b]Great[/b] shot", "Great shot"),
        ('Like <a href="http://x.example/1">this one</a>', "Like this one"),
        ('<img src="a.jpg" alt="An awesome shot" />', ""),
        ("Nice<!-- awful --><script>bad()</script>", "Nice"),
        ("don&#39;t", "don't"),
        ("don&amp;#39;t", "don't"),
        ("black&nbsp;&amp;&nbsp;white", "black & white"),
        ("&lt;3", "<3"),
        ("<U+0001F44D>", "👍"),
        ("[https://www.flickr.com/photos/someone/] thank you", "thank you"),
        ("See https://x.example/best?a=1&amp;b=2. Nice", "See . Nice"),
        ("www.great.example or bit.ly/love", "or"),
    ],
)
def test_markup_and_links_go(text, left):
    assert said(text) == left


@pytest.mark.parametrize(
    "text",
    [
        "I <3 this, and a < b > c",
        "a <b and c> d",
        "B&W at f/2.8; R&D; [sic]",
        "Nice.Well done and/or lucky",
        "A great group portrait",
        "I would add more light to the group",
        "The path invites you in",
        "This deserves an award. Lovely pool.",
    ],
)
def test_plain_text_stays(text):
    assert clean(text) == text


@pytest.mark.parametrize(
    "invitation",
    [
        f"Hi, I'm an admin for a group called {GROUP}, and we'd love to have this added to the group!",
        "Hi, I'm an admin for a group called Wow! Owls, and we'd love to have this added to the group!",
        f"<b>Wonderful beauty!</b>\nSeen and admired in\n{GROUP}\nPost 1, award 3",
        f"Your amazing photo belongs in {GROUP}",
        "Please add this wonderful photo to our group.",
        "You are invited to add this image to Best Owls",
    ],
)
def test_an_invitation_goes_and_a_sentence_beside_it_stays(invitation):
    assert said(invitation) == ""
    assert said(f"Lovely light. {invitation}") == "Lovely light."


def test_a_line_break_tag_ends_the_line():
    assert clean("sad<br>shot") == "sad\n   shot"


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_cleaning_keeps_the_length(text):
    assert len(clean(text)) == len(text)


@pytest.mark.parametrize("piece", ["<", "<a ", "&", "[", "a/", "a.", "<!--", "[http://", "group add ", GROUP])
def test_the_longest_texts_are_cleaned(piece):
    text = piece * (MAX_TEXT_CHARACTERS // len(piece))
    assert len(clean(text)) == len(text)
