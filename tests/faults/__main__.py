"""The long run, which `make faults` starts."""

import random
import shutil
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import click

from tests.faults.rig import Rig
from tests.faults.rounds import deployments, name_of, play

_HANDOVER_SECONDS = 15


@click.command()
@click.option("--seed", default=1, help="It fixes the faults, their order and the events, but not the timing.")
@click.option("--count", default=300, help="The least number of faults.")
def main(seed, count):
    folder = Path(tempfile.mkdtemp(prefix="opinery-faults-"))
    click.echo(f"If the run fails, its logs stay in {folder}")
    rng, started = random.Random(seed), time.monotonic()
    struck, handovers, events, checks = Counter(), [], 0, 0
    for number, (servers, rounds) in enumerate(deployments(rng)):
        click.echo(f"Deployment {number}: {servers}")
        with (
            servers.running(folder / f"servers-{number}") as stack,
            Rig(stack, folder / f"deployment-{number}", rng.random()) as rig,
        ):
            for each in play(rig, _enough(rounds, count - struck.total())):
                struck.update(names := list(map(name_of, each.faults)))
                checks += 1
                click.echo(f"{time.monotonic() - started:4.0f} s {struck.total():4} equal after {' '.join(names)}")
            handovers += rig.handovers
            events += sum(map(len, rig.history.values())) + rig.bad_events
        if struck.total() >= count:
            break
    for name, times in sorted(struck.items()):
        click.echo(f"{times:4} {name}")
    click.echo(
        f"{struck.total()} faults of {len(struck)} kinds, {events:,} events, {checks} rounds, all equal, "
        f"in {time.monotonic() - started:.0f} s"
    )
    if handovers:
        median, longest = statistics.median(handovers), max(handovers)
        click.echo(f"{len(handovers)} handovers: median {median:.1f} s, longest {longest:.1f} s")
        if longest > _HANDOVER_SECONDS:
            raise click.ClickException(f"a handover took more than {_HANDOVER_SECONDS} s")
    shutil.rmtree(folder)


def _enough(rounds, count):
    for each in rounds:
        if count > 0:
            yield each
        count -= len(each.faults)


main()
