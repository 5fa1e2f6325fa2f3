"""Reads events and ratings from files as people save them."""

from opinery_streams.files.events import read_events
from opinery_streams.files.layout import Layout
from opinery_streams.files.ratings import read_ratings
from opinery_streams.files.source import STANDARD_INPUT

__all__ = ["STANDARD_INPUT", "Layout", "read_events", "read_ratings"]
