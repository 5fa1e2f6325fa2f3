"""Settles which model a deployment uses, and gets Redis ready for it. Kafka holds the choice, and Redis follows it."""

import logging
from collections.abc import Callable
from contextlib import suppress

from opinery.base.errors import OpineryError
from opinery.model.folder import Model
from opinery.questions.terms import synonyms_by_kind
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.models import Chosen, propose, read_chosen
from opinery_streams.operations.offsets import input_logs, kafka_losses
from opinery_streams.store import census
from opinery_streams.store.connection import Conflict, Store
from opinery_streams.store.meta import claim_rules, stored_model, stored_rules, switch_model
from opinery_streams.store.migration import migrate
from opinery_streams.store.positions import read_incidents, read_positions

logger = logging.getLogger(__name__)


async def settle_model(
    cluster: Cluster, store: Store, candidate: Callable[[], Model], on_progress: Callable[[], None] = lambda: None
) -> Chosen:
    """The deployment's model, which is `candidate()` only if none has been chosen yet."""
    while True:
        # Redis first: it only ever follows Kafka, so what is read from Kafka next can't be older.
        label = await stored_model(store)
        generation, _, digest = (label or "0:").partition(":")
        chosen = await read_chosen(cluster)
        if chosen is None or chosen.choice.generation < int(generation):
            model = candidate()
            if label and model.digest != digest:
                raise OpineryError(
                    f"Redis was filled with model {digest}, which {cluster.settings.topic('model')} no longer "
                    "holds: start a worker with that model, by --model or --method, in the version that shipped it"
                )
            await propose(cluster, model, int(generation))
            continue
        with suppress(Conflict):
            if label is None:
                await census.clear(store, on_progress)
            elif await stored_rules(store) is None:
                logger.info("migrating the data in Redis from format 1")
                await migrate(store, label, on_progress)
                continue
            await claim_rules(store)
            if label != chosen.choice.label:
                await switch_model(store, label, chosen.choice.label, synonyms_by_kind(chosen.model))
            return chosen


async def rebuild_if_keys_are_lost(cluster: Cluster, store: Store, on_progress: Callable[[], None]) -> None:
    instance = (await store.read_fields(store.keys.meta, ["instance"])).get("instance")
    with suppress(Conflict):  # another worker has found the same
        evictions = await census.read_evictions(store)
        if not (lost := await census.lost_keys(store, on_progress)):
            await census.note_census(store, instance, evictions)
            return
        if loss := await _first_loss(cluster, store):
            raise OpineryError(
                f"Redis has lost keys, and Kafka no longer holds every event ({loss}): restore Redis from a "
                f"backup, or delete its key {store.keys.meta} to rebuild from what Kafka still has"
            )
        logger.error("Redis has lost keys, at least %d: rebuilding it from Kafka", lost)
        await census.discard(store, instance)


async def _first_loss(cluster: Cluster, store: Store) -> str | None:
    positions = await read_positions(store)
    return next(iter([*kafka_losses(await input_logs(cluster), positions), *await read_incidents(store)]), None)
