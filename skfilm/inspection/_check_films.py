"""A film table's doubtful cells."""

from typing import Any

import pandas as pd

from skfilm.inspection._checks._amounts import doubtful_amounts
from skfilm.inspection._checks._doubt import Doubt
from skfilm.inspection._checks._repeats import repeated_films
from skfilm.inspection._checks._spellings import doubtful_spellings
from skfilm.inspection._checks._values import (
    doubtful_dates,
    impossible_numbers,
    read_values,
)
from skfilm.table._schema import FILM_COLUMNS
from skfilm.table._time import listed_year
from skfilm.table._validation import as_frame

# The most harmful first.
_CHECKS = (
    "unreadable",
    "future gross",
    "impossible",
    "units",
    "repeated film",
    "copied gross",
    "token gross",
    "unfinished run",
    "dates disagree",
    "spelling",
)


def check_films(films: pd.DataFrame, *, today: Any = None) -> pd.DataFrame:
    """List the cells of a film table that deserve a second look.

    It finds a gross that is dated in the future, an amount in other units than its
    neighbours, a token gross beside a large budget, a repeated film, a name that is
    spelt two ways, and values that can't be right. It changes nothing.

    Parameters
    ----------
    films : DataFrame
        A film table: past films, or a slate.
    today : date or str, optional
        The day on which the table was compiled, if that is not today.

    Returns
    -------
    DataFrame
        One row for each doubtful cell, the most harmful kinds first, and none if the
        table is clean. ``row`` is the film's label in the index of `films`, ``column``
        and ``value`` are the cell's, and ``reason`` is a plain sentence. ``title`` is
        the film's, and ``check`` names the kind of doubt.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm.inspection import check_films
    >>> films = pd.DataFrame({"budget": [30e6, 12.5, 8e6, 55e6]})
    >>> check_films(films).loc[0, ["row", "column", "value", "reason"]].to_dict()
    {'row': 1, 'column': 'budget', 'value': 12.5,
     'reason': 'A typical budget here is 19,000,000. Is this one in millions?'}
    """
    films = as_frame(films)
    if films.columns.intersection(FILM_COLUMNS).empty:
        raise ValueError(
            f"The table has no film column to check, only {list(films.columns)[:8]}. "
            "Load it with skfilm.datasets.read_films, which knows their usual names."
        )
    today = pd.Timestamp("today" if today is None else today).tz_localize(None)
    values, doubts = read_values(films)
    doubts += [
        *doubtful_dates(values, today),
        *impossible_numbers(values),
        *doubtful_amounts(values),
        *repeated_films(films, values),
        *doubtful_spellings(films, listed_year(values)),
    ]
    doubts.sort(key=lambda doubt: (_CHECKS.index(doubt.check), doubt.position))

    found = pd.DataFrame(doubts, columns=Doubt._fields)
    found = found.drop_duplicates(["position", "column", "name"], ignore_index=True)
    positions = found["position"].to_numpy(int)
    cells = {column: films[column].tolist() for column in set(found["column"])}
    found["row"] = films.index.take(positions).to_flat_index()
    found["title"] = films.reindex(columns=["title"])["title"].to_numpy()[positions]
    found["value"] = pd.Series(
        [
            cells[doubt.column][doubt.position] if pd.isna(doubt.name) else doubt.name
            for doubt in found.itertuples()
        ],
        dtype=object,
    )
    return found[["row", "column", "value", "reason", "title", "check"]]
