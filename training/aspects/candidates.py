"""Prints real sentences to label for resources: python -m training.aspects.candidates DATA"""

import hashlib
import random
import re
from collections.abc import Iterator
from pathlib import Path

import click

from opinery.text.clean import clean
from opinery.text.tokenizer import Tokenizer
from training.aspects.sample import review_texts
from training.aspects.sets import read_rows, sentence_spans, training_part

# Each pattern, and how many of its sentences to draw.
CUES = {
    r"batter(y|ies)": 300,
    r"charge[sd]?|charging|recharge|juice|runtime|standby": 110,
    r"gas|fuel|mileage|milage|mpg|economy|tank|guzzl\w+|thirsty": 300,
    r"inks?|toners?|cartridges?": 300,
    r"space|room|footprint|counter(top)?|real estate": 240,
    r"(takes?|took|taking) up": 90,
    r"electric(ity)?|energy|power|bills?|efficien\w+|economical": 220,
    r"(uses?|using|used|saves?|wastes?|less|much|more|little|of) (water|detergent|soap|coffee|paper|oil|grounds)": 200,
    r"filters?|pods?|k-?cups?|capsules?|refills?|bags": 110,
    r"data|memory|storage|ram|cpu|bandwidth": 120,
    r"forever|(takes?|took|taking) (\w+ ){0,4}(long|time|minutes|hours?|seconds|while|ages)"
    r"|(less|half the|no|of) time|consuming": 260,
    r"sav(e|es|ed|ing|ings|er)": 170,
    r"wast(e|es|ed|ing|eful)": 90,
    r"(go|goes|going|went|burns?|runs?|blows?) (through|thru)|eats?|drain\w*|hogs?|consum\w+"
    r"|sucks up|uses (up|a lot|too|less|very)|(runs?|ran) out": 190,
    r"last(s|ed|ing)|a long way|(to|must) (use|replace|refill|change)": 160,
    r"money|costs?|expensive|cheap(er)?|fortune|effort": 110,
}
ANY_CUE = re.compile(rf"\b({'|'.join(CUES)})\b", re.I)
_FEWEST_WORDS, _MOST_WORDS = 2, 45
_MOST_TO_LABEL = 32  # words


def fingerprint(sentence: str) -> str:
    return hashlib.sha256(sentence.encode()).hexdigest()[:12]


def real_sentences(data: Path) -> dict[str, list[str]]:
    """Each domain's distinct sentences, less those that are measured on."""
    measured = [_letters(row["text"]) for row in read_rows(data / "gold" / "remarks.jsonl")]
    whole, openings = set(measured), {letters[:30] for letters in measured} | {letters[-30:] for letters in measured}
    reviews = review_texts(data) | {"laptop": [clean(row["text"]) for row in training_part(data, "laptop").rows]}
    found = {}
    for domain, texts in reviews.items():
        tokens = Tokenizer()(texts)
        starts, words = sentence_spans(tokens)
        fits = (words >= _FEWEST_WORDS) & (words <= _MOST_WORDS)
        first, last = starts[fits], (starts + words - 1)[fits]
        places = zip(tokens.text[first].tolist(), tokens.start[first].tolist(), tokens.end[last].tolist(), strict=True)
        letters = {
            (sentence := " ".join(texts[text][start:end].split())): _letters(sentence) for text, start, end in places
        }
        found[domain] = [s for s, x in letters.items() if not (x in whole or x[:30] in openings or x[-30:] in openings)]
    return found


def _letters(text: str) -> str:
    return re.sub(r"[^a-z]+", "", text.lower())


def drawn(real: dict[str, list[str]], times: int = 1, most_words: int = _MOST_TO_LABEL) -> Iterator[tuple[str, str]]:
    """Sentences with each cue, after their domains. Small domains get more than their share."""
    dice, seen = random.Random(0), set()
    pool = {
        domain: [s for s in dice.sample(found, min(len(found), 25_000 * times)) if s.count(" ") < most_words]
        for domain, found in real.items()
    }
    pool = {domain: [s for s in sentences if ANY_CUE.search(s)] for domain, sentences in pool.items()}
    for cue, count in CUES.items():
        pattern, turns = re.compile(rf"\b({cue})\b"), []
        for domain, sentences in pool.items():
            matching = [s for s in sentences if pattern.search(s.lower()) and s not in seen]
            turns += [((turn + 1) / len(matching) ** 0.6, domain, s) for turn, s in enumerate(matching)]
        for _, domain, sentence in sorted(sorted(turns)[: count * times], key=lambda turn: turn[1]):
            seen.add(sentence)
            yield domain, sentence


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def main(data: Path) -> None:
    for domain, sentence in drawn(real_sentences(data)):
        click.echo(f"{fingerprint(sentence)}\t{domain}\t{sentence}")


if __name__ == "__main__":
    main()
