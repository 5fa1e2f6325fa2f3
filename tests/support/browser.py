"""Finds a Chromium for the tests, or downloads one into the user's cache. It needs no root."""

import os
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from opinery_streams.downloads.cache import Download

_ADVICE = "put `chromium` on PATH"
# Debian's packages bring the libraries and fonts that a bare system lacks, which Playwright's own download does not.
_UNPACK_FROM_DEBIAN = """
mkdir -p apt/lists/partial apt/archives/partial
set -- -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt" -o Debug::NoLocking=1
apt-get "$@" update
apt-get "$@" install --yes --download-only --reinstall --no-install-recommends chromium-headless-shell \
    chromium-common fonts-dejavu-core
for package in apt/archives/*.deb; do dpkg-deb --extract "$package" .; done
rm -r apt
echo "<fontconfig><dir>$PWD/usr/share/fonts</dir><cachedir>$PWD/font-cache</cachedir></fontconfig>" > fonts.conf
"""


def launch_options():
    """For Playwright's `chromium.launch`."""
    if found := next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None):
        return {"executable_path": found}
    return _from_debian() if _is_debian() else _from_playwright()


def _is_debian():
    release = Path("/etc/os-release")
    return release.exists() and "ID=debian" in release.read_text().split()


def _from_debian():
    folder = Download("chromium-debian", "Chromium", _ADVICE).fetch(["sh", "-ec", _UNPACK_FROM_DEBIAN], print)
    libraries = {str(library.parent) for library in folder.rglob("lib*.so*")}
    env = {"LD_LIBRARY_PATH": os.pathsep.join(sorted(libraries)), "FONTCONFIG_FILE": str(folder / "fonts.conf")}
    return {"executable_path": folder / "usr/lib/chromium/chromium-headless-shell", "env": os.environ | env}


def _from_playwright():
    download = Download(f"chromium-playwright-{version('playwright')}", "Chromium", _ADVICE)
    command = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    folder = download.fetch(command, print, os.environ | {"PLAYWRIGHT_BROWSERS_PATH": str(download.folder)})
    return {"executable_path": next(path for path in folder.rglob("*headless?shell") if path.is_file())}
