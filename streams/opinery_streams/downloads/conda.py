"""A program that fetches from conda-forge: `conda.py install|unpack SPEC FOLDER`.

It runs in a process of its own, so that its caller needs no event loop and Ctrl-C ends a download at once.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler
from rattler.package_streaming import download_and_extract

_CHANNELS = ["conda-forge"]


async def install(spec: str, folder: Path) -> None:
    """Install a package with all that it depends on."""
    records = await rattler.solve(_CHANNELS, [spec], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, folder, show_progress=False)


async def unpack(spec: str, folder: Path) -> None:
    """Extract the newest matching package alone, for one whose dependencies (Java, spaCy) we have."""
    platforms = [rattler.Subdir.current(), rattler.Subdir("noarch")]
    found = await rattler.Gateway().query(_CHANNELS, platforms, [spec], recursive=False)
    newest = max((record for records in found for record in records), key=lambda record: record.version)
    await download_and_extract(rattler.Client.default_client(), newest.url, folder, newest.sha256)


if __name__ == "__main__":
    action, spec, folder = sys.argv[1:]
    asyncio.run({"install": install, "unpack": unpack}[action](spec, Path(folder)))
    os._exit(0)  # rattler's threads can abort an interpreter that is shutting down, which would look like a failure
