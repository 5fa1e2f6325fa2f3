"""Moves a deployment to another model: records the choice in Kafka, and has the workers read every event again."""

from collections.abc import Callable
from typing import NamedTuple

from opinery.base.errors import OpineryError
from opinery.model.folder import RULES, Model
from opinery.text.builtin.tagger import BUILTIN
from opinery_streams.base.catalog import Choice
from opinery_streams.downloads.pipeline import STOCK
from opinery_streams.kafka.catalog import read_catalog
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.models import Chosen, propose, read_chosen
from opinery_streams.kafka.topics import require_topics
from opinery_streams.operations.analyzers import ready_analyzer
from opinery_streams.operations.deployment import settle_model
from opinery_streams.operations.offsets import input_logs, kafka_losses
from opinery_streams.operations.waiting import Progress, wait
from opinery_streams.store.connection import Store
from opinery_streams.store.meta import stored_model
from opinery_streams.store.positions import read_incidents, read_positions

_START_ANEW = "publish your events to a new deployment, under another --prefix"


class Plan(NamedTuple):
    old: Chosen
    new: Model
    records: int  # to read, from the start or from where an unfinished rescore is
    rewinds: bool  # False if the choice is recorded already, so that there is at most something to wait for

    @property
    def changed_files(self) -> list[str]:
        old, new = self.old.model.files, self.new.files
        return sorted(name for name in {*old, *new} if old.get(name) != new.get(name))


async def plan_rescore(
    cluster: Cluster,
    store: Store,
    wanted: Model | None,
    tagger: str | None,
    report: Callable[[str], None] = lambda _: None,
) -> Plan:
    """It changes nothing. With no `wanted`, the deployment keeps its own model, or its method's shipped one."""
    plan = await _plan(cluster, store, wanted, tagger)
    ready_analyzer(plan.new, report)  # a faulty model, once recorded, would stop every worker
    return plan


async def _plan(cluster: Cluster, store: Store, wanted: Model | None, tagger: str | None) -> Plan:
    await require_topics(cluster)
    if not (old := await read_chosen(cluster)):
        raise OpineryError("the deployment has no model yet: give --model or --method to its first worker")
    new = wanted or (Model.shipped(old.model.settings.method) if old.choice.shipped else old.model)
    new = new.with_settings(tagger=tagger) if tagger and tagger != new.settings.tagger else new
    _require_tagger(new.settings.tagger, old.model)

    switched = await stored_model(store) == old.choice.label
    positions = await read_positions(store)  # before the logs, so that only a loss can put one past its log's end
    logs = await input_logs(cluster)
    published = sum(len(offsets) for _, offsets in logs.values())
    if (new.digest, RULES) == (old.choice.digest, old.choice.rules):
        unread = sum(each.furthest - each.offset for each in positions.values()) if switched else published
        if unread or wanted or tagger:
            return Plan(old, new, unread, rewinds=False)
    for loss in *kafka_losses(logs, positions), *await read_incidents(store):
        raise OpineryError(f"Kafka no longer holds every event ({loss}): {_START_ANEW}")
    return Plan(old, new, published, rewinds=True)


async def rescore(cluster: Cluster, store: Store, plan: Plan, progress: Progress | None) -> None:
    choice = await start_rescore(cluster, store, plan)
    await wait(cluster, store, progress)
    await confirm_rescore(cluster, store, plan, choice)


async def start_rescore(cluster: Cluster, store: Store, plan: Plan) -> Choice:
    """Once Kafka has the choice, the workers finish the job even if this process dies."""
    generation = plan.old.choice.generation + plan.rewinds
    if plan.rewinds:
        await propose(cluster, plan.new, generation)
    choice, _ = await settle_model(cluster, store, lambda: plan.new)
    if (choice.generation, choice.digest) != (generation, plan.new.digest):
        raise _overtaken(choice)
    return choice


async def confirm_rescore(cluster: Cluster, store: Store, plan: Plan, choice: Choice) -> None:
    """Raises unless the deployment, now settled, holds what `choice` makes of every event."""
    if (now := (await read_catalog(cluster)).choice) and now.label != choice.label:
        raise _overtaken(now)
    for loss in await read_incidents(store) if plan.records else ():
        raise OpineryError(f"some events could not be read again, and keep their old scores ({loss}): {_START_ANEW}")


def _overtaken(winner: Choice) -> OpineryError:
    return OpineryError(
        f"another rescore has chosen model {winner.digest} (method {winner.method}): run yours again to replace that"
    )


def _require_tagger(tagger: str, old: Model) -> None:
    """A model names its tagger and does not hold it. A worker that can't get the tagger stops."""
    if tagger not in {BUILTIN, STOCK, old.settings.tagger}:
        raise OpineryError(
            f"the model's tagger is {tagger!r}, which the workers may not have: add --tagger {BUILTIN} or "
            f"--tagger {STOCK}"
        )
