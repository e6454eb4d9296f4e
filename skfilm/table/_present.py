"""Selecting whichever columns a table has."""

from typing import Any

from skfilm.table._schema import FILM_COLUMNS


class Present:
    """Select, for a ``ColumnTransformer``, those of some columns that a table has.

    A branch that finds none is skipped, so one model serves tables of any width.

    Parameters
    ----------
    *columns : str
        The columns wanted.
    needs : sequence of str or of tuple of str, default=()
        Select nothing unless the table has each of these or, for a tuple, one of them.
    own : bool, default=False
        Whether to also select every column that is not one of the film table's.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import Present
    >>> films = pd.DataFrame(columns=["year", "cast"])
    >>> Present("cast", "directors")(films)
    ['cast']
    >>> Present("cast", "year", needs=["budget"])(films)
    []
    """

    def __init__(self, *columns: str, needs: Any = (), own: bool = False) -> None:
        self.columns = columns
        self.needs = needs
        self.own = own

    def __call__(self, films: Any) -> list[str]:
        """Return the columns to select."""
        present = set(films.columns)
        for need in self.needs:
            if present.isdisjoint([need] if isinstance(need, str) else need):
                return []
        own = [name for name in films.columns if self.own and name not in FILM_COLUMNS]
        return [
            name for name in dict.fromkeys([*self.columns, *own]) if name in present
        ]

    def __repr__(self) -> str:
        options = [
            f"{name}={value!r}"
            for name in ("needs", "own")
            if (value := getattr(self, name))
        ]
        return f"Present({', '.join([*map(repr, self.columns), *options])})"
