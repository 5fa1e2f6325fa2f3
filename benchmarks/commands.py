"""The commands and functions that need no services."""

import csv
import json
import sys

import spacy

import opinery
from benchmarks.bench import OPINERY, PEERS, percentile, seconds_for, timed


def analyze(bench):
    inputs = {"reviews": bench.rows("reviews"), "comments": bench.comments(bench.size(150_000))}
    for kind, events in inputs.items():
        path, words = bench.write(events), sum(len(event["text"].split()) for event in events)
        command = [*OPINERY, "analyze", kind, path]
        peer = [sys.executable, PEERS / "vader_file.py", path]
        # In turns, and the best of each: a shared machine's speed drifts.
        turns = [(timed(command, one_core=True), timed(peer, one_core=True), timed(command)) for _ in range(3)]
        ours, theirs, every = map(min, zip(*turns, strict=True))
        what = f"`analyze {kind}`, {len(events):,} texts, one core"
        yield what, f"{words / ours:,.0f} words/s", f"VADER: {words / theirs:,.0f}", f"{theirs / ours:.1f}x"
        yield "the same on every core", f"{words / every:,.0f} words/s", "one core", f"{ours / every:.1f}x"


def start_up(bench):
    texts = {"review": bench.rows("reviews")[0]["text"], "comment": bench.rows("comments")[0]["text"]}
    with bench.deployment() as client:
        for name, arguments in [
            ("--help", ["--help"]),
            ("top photos", ["top", "photos"]),
            *((f"explain {kind}", ["explain", kind, "--", text]) for kind, text in texts.items()),
            ("explain comment 'Nice f/2.8 shot :-)'", ["explain", "comment", "Nice f/2.8 shot :-)"]),
        ]:
            runs = [timed([*OPINERY, *arguments], client.settings.as_environment()) for _ in range(5)]
            yield f"`opinery {name}`", f"{percentile(runs, 50):.2f} s"


def python(bench):
    nlp = spacy.blank("en")
    nlp.add_pipe("opinery_opinions")
    for kind, one, many in (
        ("reviews", opinery.read_review, opinery.read_reviews),
        ("comments", opinery.read_comment, opinery.read_comments),
    ):
        texts = [event["text"] for event in getattr(bench, kind)(bench.size(30_000))]
        together = seconds_for(lambda many=many, texts=texts: list(many(texts))) / len(texts)
        few = iter(texts)
        alone = seconds_for(lambda one=one, few=few: one(next(few)), times=min(300, len(texts)))
        yield f"`{one.__name__}`; `{many.__name__}`", f"{alone * 1e6:,.0f} µs a call; {together * 1e6:.0f} µs a text"
    piped, bare = (
        seconds_for(lambda run=run: list(run(texts))) / len(texts) for run in (nlp.pipe, spacy.blank("en").pipe)
    )
    yield "`nlp.pipe` with `opinery_opinions`", f"{piped * 1e6:.0f} µs a text", f"a blank pipeline: {bare * 1e6:.0f}"


def formats(bench):
    import openpyxl
    from arro3.core import Array, DataType, Table
    from arro3.io import write_parquet

    events = bench.comments(bench.size(50_000))
    paths = {"JSON Lines": bench.write(events), **{name: bench.folder / name for name in ("JSON", "CSV", "Parquet")}}
    paths["JSON"].write_text(json.dumps(events))
    with paths["CSV"].open("w", newline="") as file:
        csv.writer(file).writerows([list(events[0]), *(event.values() for event in events)])
    columns = {name: Array([str(event[name]) for event in events], DataType.string()) for name in events[0]}
    write_parquet(Table.from_pydict(columns), paths["Parquet"])
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in list(events[0]), *(event.values() for event in events):
        sheet.append([openpyxl.cell.cell.ILLEGAL_CHARACTERS_RE.sub("", str(cell)).lstrip("=") for cell in row])
    book.save(paths.setdefault("xlsx", bench.folder / "comments.xlsx"))
    spans = {name: timed([*OPINERY, "analyze", "comments", path], one_core=True) for name, path in paths.items()}
    yield f"`analyze` of {len(events):,} comments", "; ".join(f"{name} {span:.1f} s" for name, span in spans.items())


def fit_and_evaluate(bench):
    terms = bench.folder / "terms.txt"
    terms.write_text("toner\nbattery\n")
    for count in bench.size(2000), bench.size(50_000):
        comments = bench.comments(count)
        ratings = bench.folder / "ratings.csv"
        photos = sorted({event["photo"] for event in comments})
        ratings.write_text("photo,rating\n" + "".join(f"{photo},{n % 10}\n" for n, photo in enumerate(photos)))
        reviews, comments = bench.write(bench.reviews(count)), bench.write(comments)
        commands = {
            "fit": ["fit", bench.folder / f"model{count}", "--reviews", reviews, "--comments", comments],
            "evaluate reviews": [
                "evaluate",
                "reviews",
                reviews,
                "--terms",
                terms,
                "--tagger",
                "builtin",
                "--seeds",
                "paper",
            ],
            "evaluate comments": ["evaluate", "comments", comments, "--ratings", ratings, "--tagger", "builtin"],
        }
        spans = (f"`{name}` {timed([*OPINERY, *arguments]):.1f} s" for name, arguments in commands.items())
        yield f"{count:,} of each kind, with the built-in tagger", "; ".join(spans)


PARTS = analyze, start_up, python, formats, fit_and_evaluate
