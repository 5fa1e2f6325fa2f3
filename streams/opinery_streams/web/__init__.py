"""The dashboard and the read-only HTTP API."""
