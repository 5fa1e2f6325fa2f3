"""Everything that talks to the outside: files, Kafka, Redis and the command line."""
