"""One call of a reader: its options, and its report of what was left out."""

import reprlib
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from skfilm.datasets._reading._currency import check_currency

_SHORT = reprlib.Repr()
_SHORT.maxstring = 60


class ReadWarning(UserWarning):
    """What a reader dropped or made missing, with counts and example rows.

    Attributes
    ----------
    unmatched : list of str
        Every title that the catalogue lacks, of which the message lists the first 50.

    Examples
    --------
    >>> import warnings
    >>> from skfilm.datasets import ReadWarning
    >>> with warnings.catch_warnings(action="ignore", category=ReadWarning):
    ...     pass
    """

    def __init__(self, message: str = "", unmatched: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.unmatched = list(unmatched)


@dataclass
class ReadContext:
    """The options of one read, and the notes for its one warning."""

    columns: Mapping[str, str] = field(default_factory=dict)
    dayfirst: bool | None = None
    decimal: str | None = None
    on_bad_rows: str = "error"
    sheet: str | None = None
    encoding: str | None = None
    currency: str = "USD"
    notes: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_currency(self.currency)
        choices = {
            "dayfirst": (None, True, False),
            "decimal": (None, ".", ","),
            "on_bad_rows": ("error", "skip"),
        }
        for option, allowed in choices.items():
            if (value := getattr(self, option)) not in allowed:
                raise ValueError(f"{option} must be one of {allowed}, not {value!r}.")

    def report(self, cells: pd.Series, what: str, n_examples: int = 3) -> None:
        """Note what happened to these cells, if there are any."""
        if len(cells):
            shown = range(min(len(cells), n_examples))
            examples = "; ".join(locate(cells, position) for position in shown)
            more = "; ..." if len(cells) > n_examples else ""
            self.notes.append(f"{what}: {len(cells)} ({examples}{more})")

    def warn(self) -> None:
        """Give the one warning, as from the line that called the reader."""
        if self.notes:
            message = "\n- ".join(["Not everything was read as it stood:", *self.notes])
            warnings.warn(ReadWarning(message, self.unmatched), stacklevel=3)


def locate(cells: pd.Series, position: int = 0) -> str:
    """Return a cell's place and text. A raw table's index is named for its file."""
    label = cells.index[position]
    source, number = label if isinstance(label, tuple) else (cells.index.name, label)
    return f"{source} {number}: {_SHORT.repr(str(cells.iloc[position]))}"


def file_of(table: pd.DataFrame) -> str:
    """Return the name of a raw table's file or sheet."""
    return str(table.index.name).rsplit(" ", 1)[0]
