# Prometheus alert rules. docs/guides/failures.md says what to do about each.
groups:
  - name: opinery
    rules:
      - alert: OpineryDown
        expr: absent(opinery_ready == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No worker is ready. Events wait in Kafka.
      - alert: OpineryWorkerNotReady
        expr: opinery_ready == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} can't consume. Its /ready says why."
      - alert: OpineryFallingBehind
        expr: max by (topic) (opinery_lag) > 10000 and max by (topic) (deriv(opinery_lag[10m])) >= 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The backlog of {{ $labels.topic }} is not shrinking."
      - alert: OpineryStaleResults
        expr: max by (job_name) (opinery_results_age_seconds) > 120
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "Changes have waited over two minutes for the {{ $labels.job_name }} job."
      - alert: OpineryDeadLetters
        expr: max(opinery_dead_letters) > max(opinery_dead_letters offset 15m)
        labels: { severity: warning }
        annotations:
          summary: Some messages could not be counted. Run `opinery dead-letters list`.
      - alert: OpineryKafkaLostRecords
        # If no worker reported an hour ago, it compares with the last report before then.
        expr: >
          max(opinery_kafka_losses) > (
            max(opinery_kafka_losses offset 1h) or max(last_over_time(opinery_kafka_losses[7d] offset 1h)) or vector(0)
          )
        labels: { severity: critical }
        annotations:
          summary: Kafka has lost records. `opinery status` says which.
