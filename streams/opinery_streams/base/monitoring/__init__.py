"""What an operator sees of a worker: its health, metrics and logs."""
