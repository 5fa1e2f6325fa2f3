"""A Python client for a deployment. `Client` is `AsyncClient`, run on a thread of its own."""

from opinery_streams.client.asynchronous import AsyncClient
from opinery_streams.client.blocking import Client

__all__ = ["AsyncClient", "Client"]
