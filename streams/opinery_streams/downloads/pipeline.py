"""Makes a spaCy pipeline loadable."""

import importlib.metadata
import sys
from pathlib import Path

from opinery.base.errors import OpineryError
from opinery_streams.downloads.cache import Download, Report
from opinery_streams.downloads.programs import from_conda_forge

STOCK = "en_core_web_sm"
_STOCK_VERSION = "3.8.0"
_DOWNLOAD = Download(f"{STOCK}-{_STOCK_VERSION}", f"spaCy's {STOCK}", f"run `python -m spacy download {STOCK}`")


def ensure_spacy_pipeline(name: str, report: Report) -> None:
    """After this, `spacy.load(name)` works in this process. Only en_core_web_sm is ever downloaded."""
    if name and (Path(name).exists() or any(importlib.metadata.distributions(name=name))):
        return
    if name != STOCK:
        raise OpineryError(
            f"There is no spaCy pipeline {name!r}. "
            f"Give its folder, or install it with `python -m spacy download {name}`."
        )
    folder = from_conda_forge(_DOWNLOAD, "unpack", f"spacy-model-{STOCK} =={_STOCK_VERSION}", report)
    sys.path.append(str(folder / "site-packages"))
