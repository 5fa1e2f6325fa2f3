"""What every method of the client stands on: settings, connections, and failures in plain words."""

from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from opinery_streams.base.settings import Settings
from opinery_streams.operations.connections import Connections
from opinery_streams.operations.failures import in_plain_words

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
AnyClient = TypeVar("AnyClient", bound="BaseClient")
_Method = Callable[Concatenate[AnyClient, Arguments], Coroutine[Any, Any, Result]]


class BaseClient:
    _uses_redis = True

    def __init__(self, settings: Settings | None = None, **overrides: Any) -> None:
        self.settings = replace(settings, **overrides) if settings else Settings.from_environment(**overrides)
        self._connections = Connections(self.settings)
        if self._uses_redis:
            self._connections.open_store()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._connections.close()


def plainly(method: _Method[AnyClient, Arguments, Result]) -> _Method[AnyClient, Arguments, Result]:
    """A service's failure becomes an `OpineryError`."""

    @wraps(method)
    async def call(self: AnyClient, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        try:
            return await method(self, *arguments, **options)
        except Exception as error:
            if (plain := in_plain_words(self.settings, error)) is error:
                raise
            raise plain from error

    return call
