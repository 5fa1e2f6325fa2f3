"""Settles which model a deployment uses. Kafka holds the choice, and Redis follows it."""

from collections.abc import Callable

from opinery.errors import OpineryError
from opinery.model.folder import Model
from opinery.resources.synonyms import read_synonyms
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.models import Chosen, propose, read_chosen
from opinery_streams.store.connection import Conflict, Store
from opinery_streams.store.meta import stored_model, switch_model


async def settle_model(cluster: Cluster, store: Store, candidate: Callable[[], Model]) -> Chosen:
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
                    "holds: start a worker with that model's --model or --method"
                )
            await propose(cluster, model, int(generation))
            continue
        try:
            if label != chosen.choice.label:
                await switch_model(store, label, chosen.choice.label, read_synonyms(chosen.model))
        except Conflict:
            continue
        return chosen
