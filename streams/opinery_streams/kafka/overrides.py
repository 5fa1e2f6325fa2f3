"""Changes what one of aiokafka's methods builds, for a subclass alone. Other users of aiokafka see no change."""

from types import FunctionType
from typing import Any


def using(method: Any, **classes: type) -> Any:
    """A copy of `method` in which these names mean other classes, as aiokafka has no hook for them."""
    if unused := classes.keys() - set(method.__code__.co_names):
        raise ImportError(f"in this version of aiokafka, {method.__qualname__} does not use {', '.join(unused)}")
    copy = FunctionType(method.__code__, method.__globals__ | classes, None, method.__defaults__, method.__closure__)
    copy.__kwdefaults__ = method.__kwdefaults__
    return copy
