"""Everything that talks to the outside: files, Kafka, Redis, the command line, HTTP and the Python client."""

from typing import TYPE_CHECKING

from opinery.base.exports import lazy_exports

if TYPE_CHECKING:
    from opinery_streams.base.settings import Settings
    from opinery_streams.base.updates import PhotoUpdate, ResourcesUpdate
    from opinery_streams.client import AsyncClient, Client

__all__ = ["AsyncClient", "Client", "PhotoUpdate", "ResourcesUpdate", "Settings"]

__getattr__ = lazy_exports(
    __name__,
    {"client": "AsyncClient Client", "base.settings": "Settings", "base.updates": "PhotoUpdate ResourcesUpdate"},
)
