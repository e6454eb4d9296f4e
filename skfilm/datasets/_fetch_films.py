"""Current films from Wikidata."""

import datetime
import os
from collections.abc import Iterable, Iterator
from functools import partial
from numbers import Integral
from typing import Any

import pandas as pd
from tqdm.auto import tqdm

from skfilm.datasets._fetching import _wikidata_queries as queries
from skfilm.datasets._fetching._client import Client
from skfilm.datasets._fetching._sparql import Endpoint, short_hash
from skfilm.datasets._fetching._store import open_store
from skfilm.datasets._fetching._wikidata_films import grouped, item_ids, to_film
from skfilm.table._schema import FILM_COLUMNS, LIST_COLUMNS

_TERMS = "These films come from Wikidata's contributors, under CC0: free for any use."
# Some 5,000 rows a reply. A batch that outlasts the service's 60 seconds is split.
_FILMS_A_QUERY = 150
_FIRST_YEAR, _MOST_YEARS_AHEAD = 1874, 15
_TYPES = {
    **dict.fromkeys(["imdb_id", "title", "collection", "certificate"], "str"),
    **dict.fromkeys(["budget", "runtime", "revenue"], "float64"),
    **dict.fromkeys(LIST_COLUMNS, "object"),
    "year": "int64",
    "sequel": "bool",
    "release_date": "datetime64[us]",
}
_OWN_TYPES = {"us_gross": "float64", "wikidata_id": "str"}


def fetch_films(
    years: int | Iterable[int],
    endpoint: str = "https://query.wikidata.org/sparql",
    *,
    min_sitelinks: int = 5,
    contact: str | None = None,
    data_home: str | os.PathLike[str] | None = None,
    download_if_missing: bool = True,
    max_age_days: float | None = 30,
    n_retries: int = 5,
    delay: float = 1.0,
    timeout: float = 90,
    verbose: bool = True,
) -> pd.DataFrame:
    """Fetch a film table from Wikidata: budgets, grosses, dates, credits, franchises.

    The data is by Wikidata's contributors, under CC0. Each reply is saved as it comes,
    so a call that is stopped goes on from there. It has been run only against local
    servers, not against Wikidata itself.

    Parameters
    ----------
    years : int or iterable of int
        The years of first release, such as ``range(2010, 2027)``.
    endpoint : str, default="https://query.wikidata.org/sparql"
        A SPARQL service that holds Wikidata.
    min_sitelinks : int, default=5
        A film with no budget or gross is left out if fewer Wikipedias cover it. 0 gives
        every film, which takes several times as long.
    contact : str, optional
        Your email or web address, sent in the User-Agent header. Wikimedia asks for
        one, and may slow or block a client that has none.
    data_home : path, optional
        The cache folder. By default ``$SKFILM_DATA_HOME``, else ``skfilm`` in the
        user's cache folder.
    download_if_missing : bool, default=True
        If False, use only what is saved, however old, and raise if some is missing.
    max_age_days : float or None, default=30
        What was saved this long ago is fetched again. None keeps it for good.
    n_retries : int, default=5
        How often a request is repeated after a failure that may pass.
    delay : float, default=1.0
        Seconds before the first retry. They double, and last as long as a server asks.
    timeout : float, default=90
        Seconds of silence after which a request has failed.
    verbose : bool, default=True
        Whether to show progress, and the terms of use.

    Returns
    -------
    DataFrame
        One row a film, in order of release, with amounts in nominal US dollars.
        ``revenue`` is the worldwide gross, and is missing for most films. After the
        film columns come ``us_gross`` and ``wikidata_id``.

    Raises
    ------
    OSError
        If the service can't be reached, or keeps failing.

    Examples
    --------
    >>> from skfilm.datasets import fetch_films
    >>> films = fetch_films(range(2010, 2027))  # doctest: +SKIP
    >>> released = films.dropna(subset="revenue")  # doctest: +SKIP
    """
    client = Client(n_retries, delay, timeout, contact)
    notice = _TERMS if verbose else None
    source = short_hash(f"{endpoint} {min_sitelinks}")
    films: list[dict[str, Any]] = []
    for year in tqdm(_check_years(years), unit="year", disable=not verbose):
        with open_store(
            data_home,
            f"wikidata/{source}/{year}",
            download_if_missing=download_if_missing,
            max_age_days=max_age_days,
            notice=notice,
        ) as store:
            films += _films_of(year, Endpoint(endpoint, client, store), min_sitelinks)
            notice, max_age_days = store.notice, store.max_age_days
            # Once a year's list of films changes, its old batches are of no more use.
            for path in store.workspace.glob("*.json"):
                if path.name not in store.used:
                    path.unlink()
    return _as_table(films)


def _check_years(years: Any) -> list[int]:
    listed = list(years) if pd.api.types.is_list_like(years) else [years]
    last = datetime.date.today().year + _MOST_YEARS_AHEAD
    for year in listed or [years]:
        if not isinstance(year, Integral) or not _FIRST_YEAR <= int(year) <= last:
            raise ValueError(
                f"years must be whole numbers from {_FIRST_YEAR} to {last}, such as "
                f"2024 or range(2010, 2025), but got {year!r}."
            )
    return sorted(set(map(int, listed)))


def _films_of(
    year: int, endpoint: Endpoint, min_sitelinks: int
) -> Iterator[dict[str, Any]]:
    listing = partial(queries.films_query, year=year, min_sitelinks=min_sitelinks)
    ids = item_ids(endpoint.select(listing, range(12)), "film")
    for start in range(0, len(ids), _FILMS_A_QUERY):
        rows = [
            row
            for query in (
                queries.names_query,
                queries.amounts_query,
                queries.dates_query,
            )
            for row in endpoint.select(query, ids[start : start + _FILMS_A_QUERY])
        ]
        series_ids = item_ids(grouped(rows, "column")["series"], "value")
        series = grouped(endpoint.select(queries.series_query, series_ids), "series")
        for film_rows in grouped(rows, "film").values():
            # A later release, abroad or restored, lists a film under its year too.
            if (film := to_film(film_rows, series))["year"] == year:
                yield film


def _as_table(films: list[dict[str, Any]]) -> pd.DataFrame:
    columns = [*(column for column in FILM_COLUMNS if column in _TYPES), *_OWN_TYPES]
    table = pd.DataFrame(films, columns=columns)
    # Wikibase accepts the 31st of any month.
    table["release_date"] = pd.to_datetime(
        table["release_date"], format="%Y-%m-%d", errors="coerce"
    )
    table = table.astype(_TYPES | _OWN_TYPES)
    # Now and then one film has two items. Keep the one with the amounts.
    table = table.sort_values(["revenue", "budget", "wikidata_id"])
    table = table[table["imdb_id"].isna() | ~table["imdb_id"].duplicated()]
    return table.sort_values(["year", "release_date", "wikidata_id"], ignore_index=True)
