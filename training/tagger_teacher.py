"""Samples sentences from JSON Lines files, and has spaCy tag them."""

import gzip
import json
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from opinery.base.arrays import before
from opinery.text.clean import clean
from opinery.text.taggers import SpacyTagger
from opinery.text.tokenizer import Tokenizer
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import Vocabulary
from opinery_streams.downloads.pipeline import ensure_spacy_pipeline
from training.tagger_labels import is_name

TEACHER = "en_core_web_sm"
# Caps on a file, so that no domain drowns the others. There are fewer files of comments.
_REVIEW_CHARACTERS, _COMMENT_CHARACTERS = 560_000, 2_000_000


def taught(files: list[Path], cache: Path) -> tuple[Tokens, np.ndarray]:
    """The teacher's tokens, and the name of the file that each comes from."""
    if not cache.exists():
        _teach(files, cache)
    saved = np.load(cache)
    vocabulary = Vocabulary()
    vocabulary.ids(json.loads(saved["strings"].tobytes()))
    columns = {name: saved[name] for name in ("form", "word", "lemma", "tag", "text", "start", "end")}
    return Tokens(vocabulary, len(saved["sources"]), **columns), saved["sources"][saved["text"]]


def _teach(files: list[Path], cache: Path) -> None:
    samples = {file.name.partition(".")[0]: _sample(file) for file in files}
    tokens = Tokenizer()([text for texts in samples.values() for text in texts])
    ensure_spacy_pipeline(TEACHER, print)
    tagged = SpacyTagger(TEACHER)(_in_usual_case(tokens))
    np.savez(
        cache,
        strings=np.frombuffer(json.dumps(tokens.vocabulary.strings).encode(), np.uint8),
        sources=[name for name, texts in samples.items() for _ in texts],
        lemma=tagged.lemma,
        tag=tagged.tag,
        **{name: getattr(tokens, name) for name in ("form", "word", "text", "start", "end")},
    )


def _sample(file: Path) -> list[str]:
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
        events = [json.loads(line) for line in lines]
    texts = sorted({event["text"] for event in events})
    random.Random(0).shuffle(texts)
    room = _COMMENT_CHARACTERS if "photo" in events[0] else _REVIEW_CHARACTERS
    return [clean(text) for text in texts[: np.searchsorted(np.cumsum(list(map(len, texts))), room)]]


def _in_usual_case(tokens: Tokens) -> Tokens:
    """The teacher takes most words with a capital for names, so it gets to see capitals only on names."""
    named = is_name(tokens) & (tokens.form != tokens.word) & ~before(tokens.boundary)
    usual = np.arange(len(tokens.vocabulary))
    spellings = Counter(zip(tokens.word[named].tolist(), tokens.form[named].tolist(), strict=True))
    for (word, form), _ in reversed(spellings.most_common()):
        usual[word] = form
    return replace(tokens, form=usual[tokens.word])
