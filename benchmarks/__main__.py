import logging
import platform
import tempfile
from pathlib import Path

import click

from benchmarks import commands, latency, queries, stream
from benchmarks.bench import Bench
from opinery_streams.local.stack import Stack

PARTS = {part.__name__: part for module in (commands, stream, latency, queries) for part in module.PARTS}
FILES = {"type": click.Path(exists=True, dir_okay=False, path_type=Path), "multiple": True, "required": True}


@click.command()
@click.option("--reviews", **FILES, help="JSON Lines, gzipped or not. Repeat it for several files.")
@click.option("--comments", **FILES, help="The same.")
@click.option("--scale", default=1.0, help="Multiplies every size.")
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(reviews, comments, scale, parts):
    """Time the named parts, or all, and print a Markdown table. Linux only; run nothing else meanwhile."""
    logging.disable(logging.WARNING)  # aiokafka notes each retry on a new topic
    processor = next(line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line)
    print(f"{processor.partition(':')[2].strip()}, Python {platform.python_version()}\n")
    print("| what | Opinery | beside | ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="opinery-bench-") as folder, Stack(Path(folder, "stack")) as stack:
        bench = Bench(Path(folder), stack, {"reviews": reviews, "comments": comments}, scale)
        for name in parts or PARTS:
            for row in PARTS[name](bench):
                print("| " + " | ".join([*row, "", ""][:4]) + " |", flush=True)


main()
