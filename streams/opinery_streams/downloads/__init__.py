"""Fetches and runs the programs that Opinery needs: Kafka, Redis, Java and spaCy's pipeline."""
