"""Prometheus metrics. Labels never hold text from an event."""

from prometheus_client import REGISTRY, Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]


class _MeasuredGauge(Gauge):
    """Absent until it is first set, like a gauge with labels. After a 0, its true value would look like a rise."""

    def __init__(self, name: str, documentation: str) -> None:
        super().__init__(name, documentation, registry=None)
        self._is_exported = False

    def set(self, value: float) -> None:
        super().set(value)
        if not self._is_exported:
            self._is_exported = True
            REGISTRY.register(self)


# Of this worker.
EVENTS = Counter("opinery_events", "Events that this worker has applied, by outcome.", ["topic", "outcome"])
BATCH_SECONDS = Histogram("opinery_batch_seconds", "Time to analyse and apply a batch.", ["topic"])
READY = Gauge("opinery_ready", "1 if the worker is consuming, and reaches Kafka and Redis.")

# Of the deployment. Every worker reports them, so take the maximum.
LAG = Gauge("opinery_lag", "Offsets that are published and not yet applied.", ["topic"])
AGE_SECONDS = Gauge("opinery_results_age_seconds", "How long the oldest change has waited for this job.", ["job_name"])
DEAD_LETTERS = _MeasuredGauge("opinery_dead_letters", "Messages that could not be counted.")
LOSSES = _MeasuredGauge("opinery_kafka_losses", "Times that Kafka was found to have lost records.")
