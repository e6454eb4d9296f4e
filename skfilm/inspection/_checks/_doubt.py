"""What a check reports."""

from typing import NamedTuple, SupportsIndex


class Doubt(NamedTuple):
    """A doubtful cell, by its film's position. `name` picks one name of a list."""

    position: SupportsIndex
    column: str
    check: str
    reason: str
    name: str | None = None
