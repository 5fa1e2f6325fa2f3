"""Lets a package import its public names on first use, so that each command loads only what it needs."""

from collections.abc import Callable, Mapping
from importlib import import_module


def lazy_exports(package: str, names_by_module: Mapping[str, str]) -> Callable[[str], object]:
    """A `__getattr__` for the package. Each module's names are given with spaces between them."""
    homes = {name: module for module, names in names_by_module.items() for name in names.split()}

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(import_module(f"{package}.{homes[name]}"), name)
        setattr(import_module(package), name, value)
        return value

    return find
