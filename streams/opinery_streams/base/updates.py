"""The messages of the scores topic. Each is a whole current value; the highest version of a key holds."""

from typing import TypeAlias

import msgspec

from opinery.base.rows import AspectRow, ResourceRow

ANNOUNCED_TERMS = 100


class PhotoUpdate(msgspec.Struct, tag="photo", omit_defaults=True, gc=False):
    version: int
    photo: str
    po: float
    gs: float
    quality: float
    comments: int
    deleted: bool = False  # hidden, or its last comment is gone; the scores are then zero

    @property
    def key(self) -> str:
        return f"photo:{self.photo}"


class ResourcesUpdate(msgspec.Struct, tag="resources"):
    version: int
    domain: str
    terms: list[ResourceRow]
    aspects: list[AspectRow] = []  # older messages in the topic have none

    @property
    def key(self) -> str:
        return f"resources:{self.domain}"


Update: TypeAlias = PhotoUpdate | ResourcesUpdate
