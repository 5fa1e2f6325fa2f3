"""Downloads that are made once, into the user's cache."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from opinery.base.errors import OpineryError
from opinery_streams.downloads.process import Child

Report = Callable[[str], None]


@dataclass(frozen=True)
class Download:
    """A folder of the cache. `title` and `advice` (what to do if the download fails) are for the user."""

    name: str
    title: str
    advice: str

    @property
    def folder(self) -> Path:
        return user_cache_path("opinery") / self.name

    @property
    def _receipt(self) -> Path:
        # Conda's programs can't be moved once installed, so a rename can't mark a folder as whole.
        return self.folder / ".complete"

    @property
    def complete(self) -> bool:
        return self._receipt.exists()

    def fetch(self, argv: Sequence[str | Path], report: Report, env: Mapping[str, str] | None = None) -> Path:
        """The folder, which the command `argv` fills unless some process has done so already."""
        if self.complete:
            return self.folder
        report(f"Downloading {self.title} into {self.folder} (first run only)")
        try:
            with FileLock(self.folder.with_name(f"{self.name}.lock")):
                if not self.complete:
                    self._fill(argv, env)
        except OSError as error:
            raise OpineryError(
                f"Can't install {self.title}: {error}. Set XDG_CACHE_HOME to a writable folder with room."
            ) from error
        return self.folder

    def _fill(self, argv: Sequence[str | Path], env: Mapping[str, str] | None) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)  # what an interrupted download left
        self.folder.mkdir()
        log = self.folder.with_name(f"{self.name}.log")
        log.unlink(missing_ok=True)
        with Child(argv, env, log, cwd=self.folder) as installer:
            if installer.wait() != 0:
                raise OpineryError(
                    f"Can't download {self.title} (details: {log}). "
                    f"Check your connection and try again, or {self.advice}."
                )
        self._receipt.touch()
