import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from opinery.analysis.analyzer import Analyzer
from opinery.base.events import MAX_TEXT_CHARACTERS, Review
from opinery.model.folder import Model
from opinery.questions.evidence import remarks
from opinery.reviews.totals import RESOURCES
from opinery.text.mend import mend

REVIEWS = ["It doesn’t use much ink.", "This café’s machine uses a lot of water", "It “really” uses less power!"]
COMMENTS = ["A very beautiful shot", "The light isn’t good.", "“Lovely” colours, well done 😍"]


def each_character(change):
    return lambda word: "".join(map(change, word))


def garbled(encoding):
    return lambda word: "".join(bytes([byte]).decode(encoding, "ignore") or chr(byte) for byte in word.encode())


def styled(small_a):
    return each_character(lambda each: chr(small_a + ord(each) - ord("a")) if "a" <= each <= "z" else each)


SPELLINGS = [
    str,
    each_character(lambda each: f"&#{ord(each)};"),
    each_character(lambda each: each if each.isascii() else f"&amp;#x{ord(each):x};"),
    each_character(lambda each: each if each.isascii() else f"<U+{ord(each):04X}>"),
    *map(garbled, ["cp1252", "latin-1"]),
    lambda word: word if word == "😍" else garbled("mac-roman")(word),  # ftfy knows no emoji in Mac Roman
    *map(styled, [ord("𝐚"), ord("ａ"), ord("ⓐ")]),
    lambda word: word.replace("😍", ":heart_eyes:"),
]
GAPS = [" ", "&nbsp;", " <b>", "</span> ", "\0 ", " \x1b[0m", " <!-- not -->", " \u202a"]
EMOJI_GAPS = [" 😡 ", "🫠", " 👎🏽❤️ ", " :rage: "]
ENDS = ["", "\0", "<br />", "</p>", "&lt;br&gt;", "\x1a"]


@st.composite
def dirtied(draw, texts, gaps):
    """A text, a dirty variant, and where the edges of the first one's words are in the second."""
    text = draw(st.sampled_from(texts))
    dirty, places, place = draw(st.sampled_from(["", "<p>", "\ufeff"])), {}, 0
    for word in text.split():
        dirty += draw(st.sampled_from(gaps)) if place else ""
        spell = draw(st.sampled_from(SPELLINGS))
        places |= {place + cut: len(dirty + spell(word[:cut])) for cut in range(len(word) + 1)}
        dirty, place = dirty + spell(word), place + len(word) + 1
    return text, dirty + draw(st.sampled_from(ENDS)), places


def moved(found, places):
    assert found
    return [replace(each, start=places[each.start], end=places[each.end]) for each in found]


@pytest.fixture(scope="module", params=["default", "paper"])
def analyzer(request):
    return Analyzer(Model.shipped(request.param))


@pytest.fixture(scope="module")
def default():
    return Analyzer(Model.shipped())


@settings(max_examples=60)
@given(dirtied(REVIEWS, GAPS + EMOJI_GAPS))
def test_a_dirty_review_says_the_same_in_the_same_places(analyzer, texts):
    plain, dirty = analyzer.review_rules.read(texts[:2])
    assert dirty.links == plain.links
    assert dirty.usages == moved(plain.usages, texts[2])


@settings(max_examples=60)
@given(dirtied(COMMENTS, GAPS))
def test_a_dirty_comment_says_the_same_in_the_same_places(analyzer, texts):
    plain, dirty = analyzer.comment_scores(texts[:2])
    assert dirty == replace(plain, evidence=moved(plain.evidence, texts[2]))


@pytest.mark.parametrize("text", ["very 🔥 beautiful shot", "not 🔥 a good 🔥🔥 crop. Nice", "well🔥done"])
def test_an_emoji_inside_a_phrase_counts_apart_from_it(default, text):
    mixed, plain = (each.evidence for each in default.comment_scores([text, text.replace("🔥", " ")]))
    assert [each for each in mixed if each.word != "🔥"] == plain
    assert [text[each.start : each.end] for each in mixed if each.word == "🔥" and each.weight > 0] == [
        "🔥"
    ] * text.count("🔥")
    assert mixed == sorted(mixed, key=lambda each: each.start)


def test_a_remark_is_its_sentence_as_it_was_sent(analyzer):
    review = Review("1", "printer", "<p>Fine 😀 so far<br>It &#117;ses a 😡 lot of in&#107;.</p>Sad.")
    (remark,) = remarks(analyzer, [review], RESOURCES, ["ink"], "complaint")
    assert remark.sentence == "It &#117;ses a 😡 lot of in&#107;."
    assert remark.sentence[remark.start : remark.end].removeprefix("It ") == "&#117;ses a 😡 lot of in&#107;"


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("These notebooks just use a lot of power", "These laptops just use a lot of power"),
        ("I unplug the cable to save power", "I unplug the cord to save power"),
        ("It doesn\ufffdt use much ink", "It doesn't use much ink"),
        ("It doesn\x92t use much ink", "It doesn't use much ink"),
        ("It doesn&acirc;&euro;&trade;t use much ink", "It doesn't use much ink"),
        ("ɪᴛ ᴜꜱᴇꜱ ʟᴇss ɪɴᴋ", "it uses less ink"),
    ],
)
def test_these_are_judged_alike(default, text, plain):
    found, expected = default.review_rules.read([text, plain])
    assert found.links[-1] == expected.links[-1]
    assert [each.polarity for each in found.usages] == [each.polarity for each in expected.usages]


@pytest.mark.parametrize(
    "text",
    ["Cons:battery: weak", "at 10:100:5 :nosuch:", "ação, Größe… “É” “café”…", "хорошо", "5 m² at 20℃™", "AT&T; a < b"],
)
def test_sound_text_stays(text):
    assert mend(text) == text


@given(
    st.lists(st.sampled_from([*"Ãâ€™‚Äô\x9d\0 a:", ":v:", ":us:", "&#0;", "&lt;"]) | st.text(max_size=2)).map("".join)
)
def test_mending_keeps_the_length(text):
    assert len(mend(text)) == len(text)


@pytest.mark.parametrize("piece", ["â€™", "Ã", ":a", ":", "&amp;", "amp;", "\x1b[1", "𝐚", "a😡"])
def test_the_longest_texts_are_read(default, piece):
    text = "&" + piece * (MAX_TEXT_CHARACTERS // len(piece) - 5) + "\nink"
    tokens = default.reader.tokenize_comments([text])
    assert text[tokens.start[-2] : tokens.end[-2]] == "ink"


def test_sound_text_needs_no_mending_library():
    program = (
        "import sys; from opinery.text.mend import mend; mend('Pros: it’s a “café” at 10:30:15 😍<br>&amp;');"
        "assert not {'ftfy', 'emoji'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
