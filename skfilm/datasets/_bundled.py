"""The real films that ship with the package."""

from pathlib import Path

import pandas as pd

from skfilm.table._cells import parse_lists
from skfilm.table._schema import LIST_COLUMNS


def load_films() -> pd.DataFrame:
    """Load 17,470 real films from 1940 to 2014, with no download.

    The table comes from Wikidata's contributors (CC0). Its budgets, and about 780 of
    its grosses, are from FiveThirtyEight's ``bechdel`` table (CC BY 4.0). It is for
    learning the package, not for backing a film:

    - About 3,500 films have a ``revenue``, in nominal US dollars, often but not always
      worldwide. About 1,700 of them, from 1970 to 2013, have a ``budget`` too.
    - Those are films that people remember, so flops are scarce and forecasts run high,
      most of all for cheap films. Half of those since 2000 grossed 2.5 times their
      budget, against three in ten of IMDb's wider list.
    - There is no synopsis, and two films in three have only a year.
    - ``rating`` is the critics' mean score on Rotten Tomatoes, from 0 to 10, and
      ``votes`` their number of reviews.
    - ``cast`` is in alphabetical order, and famous films have gathered longer lists,
      which flatters a model.

    Returns
    -------
    DataFrame
        One row a film, in order of release.

    Examples
    --------
    >>> from skfilm.datasets import load_films
    >>> films = load_films()
    >>> films.loc[films["revenue"].idxmax(), ["title", "directors"]].tolist()
    ['Avatar', ['James Cameron']]
    """
    films = pd.read_csv(
        Path(__file__).parent / "data" / "films.csv.xz",
        keep_default_na=False,
        na_values="",
        parse_dates=["release_date"],
    )
    return films.assign(
        **{column: parse_lists(films[column]) for column in LIST_COLUMNS}
    )
