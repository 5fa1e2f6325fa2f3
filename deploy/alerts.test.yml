# promtool test rules deploy/alerts.test.yml
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'opinery_ready{instance="a"}', values: 1x19 0x20 }
      - { series: 'opinery_lag{topic="growing"}', values: 20000+100x40 }
      - { series: 'opinery_lag{topic="draining"}', values: 90000-1000x40 }
      - { series: opinery_dead_letters, values: 3x24 4x15 }
      - { series: opinery_kafka_losses, values: 0x24 1x15 }
    alert_rule_test:
      - { eval_time: 19m, alertname: OpineryDown }
      - { eval_time: 19m, alertname: OpineryDeadLetters }
      - { eval_time: 19m, alertname: OpineryKafkaLostRecords }
      - eval_time: 30m
        alertname: OpineryDown
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: No worker is ready. Events wait in Kafka. }
      - eval_time: 30m
        alertname: OpineryFallingBehind
        exp_alerts:
          - exp_labels: { severity: warning, topic: growing }
            exp_annotations: { summary: The backlog of growing is not shrinking. }
      - eval_time: 30m
        alertname: OpineryDeadLetters
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: Some messages could not be counted. Run `opinery dead-letters list`. }
      - eval_time: 30m
        alertname: OpineryKafkaLostRecords
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: Kafka has lost records. `opinery status` says which. }
  - name: a restart, with its gap in the reports, is no new loss and no new dead letter
    interval: 1m
    input_series:
      - { series: opinery_dead_letters, values: 3x69 stale _x9 3x80 }
      - { series: opinery_kafka_losses, values: 1x69 stale _x9 1x80 }
    alert_rule_test:
      - { eval_time: 90m, alertname: OpineryDeadLetters }
      - { eval_time: 135m, alertname: OpineryKafkaLostRecords }
