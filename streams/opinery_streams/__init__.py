"""Everything that talks to the outside: files, Kafka, Redis, the command line, HTTP and the Python client."""

from typing import TYPE_CHECKING

from opinery.exports import lazy_exports

if TYPE_CHECKING:
    from opinery_streams.client import AsyncClient, Client
    from opinery_streams.settings import Settings
    from opinery_streams.updates import PhotoUpdate, ResourcesUpdate

__all__ = ["AsyncClient", "Client", "PhotoUpdate", "ResourcesUpdate", "Settings"]

__getattr__ = lazy_exports(
    __name__, {"client": "AsyncClient Client", "settings": "Settings", "updates": "PhotoUpdate ResourcesUpdate"}
)
