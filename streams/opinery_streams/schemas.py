"""JSON Schemas and an AsyncAPI document, made from the types that Opinery itself uses.

`python -m opinery_streams.schemas FOLDER` writes them.
"""

import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from opinery.base.events import MAX_FIELD_CHARACTERS, MAX_TEXT_CHARACTERS, Comment, Review
from opinery_streams.base.settings import Settings
from opinery_streams.base.updates import Update

_DIALECT = "http://json-schema.org/draft-07/schema#"  # which AsyncAPI's schemas extend
_NAME = {"type": ["string", "integer"], "minLength": 1, "maxLength": MAX_FIELD_CHARACTERS}
_OPTIONAL_NAME = {"type": ["string", "integer", "null"], "maxLength": MAX_FIELD_CHARACTERS}
_FIELDS = {
    "rating": {"description": "Its stars: a number above 0 and up to 10, or text such as 4/5. Any other is ignored"},
    "text": {"type": "string", "maxLength": MAX_TEXT_CHARACTERS},
    "time": {"type": ["string", "number", "null"], "description": "ISO 8601, or Unix seconds down to nanoseconds"},
}
_CHANNELS = {  # each topic's schema, what Opinery does with it, and what it is
    "reviews": ("review", "receive", "Product reviews. Key them by id."),
    "comments": ("comment", "receive", "Photo comments. Key them by id."),
    "scores": ("update", "send", "Compacted. Keep the highest version of each key."),
}


def documents() -> dict[str, dict[str, Any]]:
    deletion = _object("Deletion", {"id": _NAME, "deleted": {"const": True}}, ["id", "deleted"])
    visibility = [_object(name, {name: _NAME}, [name]) for name in ("hide_photo", "show_photo")]
    schemas = {
        "review": {"anyOf": [_event(Review), deletion]},
        "comment": {"anyOf": [_event(Comment), deletion, *visibility]},
        "update": _inlined(msgspec.json.schema(Update)),
    }
    files = {f"{name}.schema.json": {"$schema": _DIALECT, **schema} for name, schema in schemas.items()}
    return files | {"asyncapi.json": _asyncapi(schemas)}


def _event(type_: type[Review | Comment]) -> dict[str, Any]:
    required = [field.name for field in msgspec.structs.fields(type_) if field.required and field.name != "id"]
    fields = {
        name: _FIELDS.get(name, _NAME if name in required else _OPTIONAL_NAME) for name in type_.__struct_fields__
    }
    return _object(type_.__name__, fields, required)


def _object(title: str, properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    return {"title": title, "type": "object", "properties": properties, "required": required}


def _inlined(schema: dict[str, Any]) -> dict[str, Any]:
    """Without references, so that it can stand inside another document."""
    definitions = schema.pop("$defs")
    schema.pop("discriminator")

    def resolve(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(resolve, node))
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return resolve(definitions[node["$ref"].rpartition("/")[2]])
        return {name: resolve(value) for name, value in node.items()}

    return dict(resolve(schema))


def _asyncapi(schemas: dict[str, Any]) -> dict[str, Any]:
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Opinery", "version": version("opinery")},
        "defaultContentType": "application/json",
        "servers": {"local": {"host": Settings.kafka, "protocol": "kafka"}},
        "channels": {
            topic: {
                "address": f"{{prefix}}.{topic}",
                "description": description,
                "parameters": {"prefix": {"default": Settings.prefix}},
                "messages": {name: {"payload": schemas[name]}},
            }
            for topic, (name, _, description) in _CHANNELS.items()
        },
        "operations": {
            f"{action}-{topic}": {"action": action, "channel": {"$ref": f"#/channels/{topic}"}}
            for topic, (_, action, _) in _CHANNELS.items()
        },
    }


if __name__ == "__main__":
    for file_name, document in documents().items():
        Path(sys.argv[1], file_name).write_bytes(msgspec.json.format(msgspec.json.encode(document)) + b"\n")
