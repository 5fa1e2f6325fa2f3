"""Kafka: topics, producing, and the records that Opinery keeps there."""
