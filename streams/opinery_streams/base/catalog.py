"""What the model topic says, short of the models themselves."""

import msgspec

from opinery_streams.base.mapping import Mapping


class Choice(msgspec.Struct, frozen=True):
    """Of the highest generation's choices, the first in the topic holds. So rival workers agree."""

    generation: int
    digest: str
    method: str
    rules: int  # the version of the rules when it was chosen
    shipped: bool
    upload: str
    parts: int

    @property
    def label(self) -> str:
        return f"{self.generation}:{self.digest}"


class Catalog(msgspec.Struct, frozen=True):
    """A summary of the topic up to `offset`. Whoever has one reads only what came since."""

    topic_id: str = ""
    offset: int = 0
    choice: Choice | None = None
    mappings: tuple[Mapping, ...] = ()  # in the order in which they were added
