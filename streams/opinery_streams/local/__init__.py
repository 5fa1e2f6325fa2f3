"""Installs and runs Apache Kafka and Redis on this computer, with no Docker and no root."""
