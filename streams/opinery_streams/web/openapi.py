"""The API's OpenAPI description."""

from importlib.metadata import version
from typing import Any

import msgspec

from opinery_streams.base.updates import Update
from opinery_streams.web.api import ENDPOINTS, Endpoint
from opinery_streams.web.live import EVENTS_PATH
from opinery_streams.web.messages import Failure
from opinery_streams.web.pulse import Pulse

_REFERENCE = "#/components/schemas/{name}"
_EVENTS = (
    "`update` holds a PhotoUpdate or a ResourcesUpdate, and `pulse` a Pulse. "
    "`refresh` comes first, and whenever updates were missed: read the rankings again."
)


def description() -> dict[str, Any]:
    types = [Failure, Update, Pulse, *(type_ for endpoint in ENDPOINTS for type_ in endpoint.types)]
    references, components = msgspec.json.schema_components(types, ref_template=_REFERENCE)
    schemas = dict(zip(types, references, strict=True))
    failure = {"default": {"description": "A failure", "content": _json(schemas[Failure])}}

    def operation(endpoint: Endpoint) -> dict[str, Any]:
        question, answer = endpoint.types
        if endpoint.method == "GET":
            asking: dict[str, Any] = {"parameters": _parameters(components[question.__name__])}
        else:
            asking = {"requestBody": {"required": True, "content": _json(schemas[question])}}
        responses = {"200": {"description": "The answer", "content": _json(schemas[answer])}} | failure
        return {
            "operationId": endpoint.answer.__name__,
            "summary": endpoint.answer.__doc__,
            "responses": responses,
        } | asking

    events = {
        "operationId": "events",
        "summary": "Server-sent events.",
        "responses": {"200": {"description": _EVENTS, "content": {"text/event-stream": {}}}} | failure,
    }
    paths = {endpoint.path: {endpoint.method.lower(): operation(endpoint)} for endpoint in ENDPOINTS}
    only_parameters = {endpoint.types[0].__name__ for endpoint in ENDPOINTS if endpoint.method == "GET"}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Opinery", "version": version("opinery")},
        "paths": paths | {EVENTS_PATH: {"get": events}},
        "security": [{}, {"token": []}],
        "components": {
            "schemas": {name: schema for name, schema in components.items() if name not in only_parameters},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"application/json": {"schema": schema}}


def _parameters(question: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {"name": name, "in": "query", "required": name in question["required"], "schema": schema}
        for name, schema in question["properties"].items()
    ]
