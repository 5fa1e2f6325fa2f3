"""Times Opinery beside its peers: `python -m benchmarks --help`."""
