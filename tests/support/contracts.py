"""Checks of what our subclasses take for granted about a library."""

import inspect
import re


def assert_overrides(ours, name, caller):
    """The library still has the method, passes it what ours takes, and calls it from `caller`."""
    mine, theirs = vars(ours)[name], getattr(ours.__base__, name)
    assert _count_parameters(mine) == _count_parameters(theirs)
    assert inspect.iscoroutinefunction(mine) == inspect.iscoroutinefunction(theirs)
    assert re.search(rf"\.{name}\(", inspect.getsource(caller))


def _count_parameters(method):
    """Without those whose default only holds a constant."""
    return sum(not name.startswith("_") for name in inspect.signature(method).parameters)


def case_id(value):
    return value if isinstance(value, str) else value.__name__
