"""Prometheus metrics. Labels never hold text from an event."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

# Of this worker.
EVENTS = Counter("opinery_events", "Events that this worker has applied, by outcome.", ["topic", "outcome"])
BATCH_SECONDS = Histogram("opinery_batch_seconds", "Time to analyse and apply a batch.", ["topic"])
READY = Gauge("opinery_ready", "1 if the worker is consuming, and reaches Kafka and Redis.")

# Of the deployment. Every worker reports them, so take the maximum.
LAG = Gauge("opinery_lag", "Offsets that are published and not yet applied.", ["topic"])
AGE_SECONDS = Gauge("opinery_results_age_seconds", "How long the oldest change has waited for this job.", ["job_name"])
DEAD_LETTERS = Gauge("opinery_dead_letters", "Messages that could not be counted.")
LOSSES = Gauge("opinery_kafka_losses", "Times that Kafka was found to have lost records.")
