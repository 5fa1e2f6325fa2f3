"""Key names. Text from an event only ever ends a key, after a stem that is no other stem's start."""

import re
from typing import Any

from opinery.base.events import Kind
from opinery.base.rows import PHOTO_SCORES, PhotoScore
from opinery.totals.total import Scope, Total


class Keys:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self.domains = f"{prefix}:domains"
        self.meta = self.private("meta")  # hash: what the data is, and the count of its keys
        self.positions = self.private("positions")  # hash: "<topic>:<partition>" to a Position
        self.incidents = self.private("incidents")  # set of messages about events that Kafka lost
        self.dead = self.private("dead")  # set of "<topic>:<partition>:<offset>"
        self.visibility = self.private("visibility")  # hash: photo to a Record of whether it is hidden
        self.workers = self.private("workers")  # sorted set: worker by when it was last seen
        self.endangered = self.private("endangered")  # set of comments whose Kafka key a later order has taken
        self.pattern = f"{prefix}:*"
        # A user's own keys under the prefix are neither counted nor cleared.
        scores = "|".join(PHOTO_SCORES)
        stems = f"_|domains$|photos:({scores})($|:)|photo:|resources:|aspects:|links:"
        self.is_ours = re.compile(f"{re.escape(prefix)}:({stems})").match
        # These come and go by themselves, or outside the script.
        self.transient = tuple(
            map(self.private, ("meta", "workers", "draft:", "ranking:", "updates:", "audit:", "misfiled:"))
        )

    def photos(self, by: PhotoScore, region: str = "") -> str:
        return f"{self._prefix}:photos:{by}:{region}" if region else f"{self._prefix}:photos:{by}"

    def photo(self, photo: str) -> str:
        return f"{self._prefix}:photo:{photo}"

    def resources(self, domain: str) -> str:
        return f"{self._prefix}:resources:{domain}"

    def aspects(self, domain: str) -> str:
        return f"{self._prefix}:aspects:{domain}"

    def private(self, name: str) -> str:
        return f"{self._prefix}:_{name}"

    def records(self, kind: Kind) -> str:
        """Hash: id to its Record."""
        return self.private(kind)

    def total(self, total: Total[Any, Any, Any], scope: Scope) -> str:
        """Hash: the total's rows in one scope."""
        return f"{self._prefix}:{'' if total.public else '_'}{total.name}:" + "\t".join(scope)

    def thread(self, photo: str) -> str:
        """Lexical sorted set of the photo's unskipped comments, by person and then by time and id."""
        return f"{self._prefix}:_thread:{photo}"
