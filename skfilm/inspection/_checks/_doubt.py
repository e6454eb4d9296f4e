"""What a check reports."""

from typing import NamedTuple


class Doubt(NamedTuple):
    """A doubtful cell, by its film's position. `name` picks one name of a list."""

    position: int
    column: str
    check: str
    reason: str
    name: str | None = None
