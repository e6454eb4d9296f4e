"""MovieLens's ratings, from GroupLens."""

import os
import zipfile
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from skfilm.datasets._fetching._client import Client
from skfilm.datasets._fetching._download import download
from skfilm.datasets._fetching._store import open_store
from skfilm.datasets._read_ratings import read_ratings

_TERMS = (
    "MovieLens is for research: commercial use needs GroupLens's permission, and a "
    "publication must cite Harper and Konstan (2015), https://doi.org/10.1145/2827872. "
    "The README in each zip has its terms."
)
_NAMES = ("latest-small", "100k", "1m", "10m", "20m", "25m", "32m", "latest")
# With their tags, the larger sets would pass the readers' limit on size.
_MEMBERS = {
    *("ratings.csv", "movies.csv", "links.csv"),
    *("ratings.dat", "movies.dat"),
    *("u.data", "u.item"),
}


def fetch_movielens(
    name: str = "ml-latest-small",
    *,
    catalogue: Any = None,
    base_url: str = "https://files.grouplens.org/datasets/movielens",
    data_home: str | os.PathLike[str] | None = None,
    download_if_missing: bool = True,
    max_age_days: float | None = None,
    n_retries: int = 5,
    delay: float = 1.0,
    timeout: float = 90,
    verbose: bool = True,
) -> pd.DataFrame:
    """Fetch many people's ratings from MovieLens, as `read_ratings` gives them.

    They are for research. Commercial use needs the permission of GroupLens, and a
    publication must cite Harper and Konstan (2015), https://doi.org/10.1145/2827872.
    It has been run only against local servers, not against GroupLens itself.

    Parameters
    ----------
    name : str, default="ml-latest-small"
        ``"ml-latest-small"`` (100,000 ratings, 1 MB), ``"ml-100k"``, ``"ml-1m"``,
        ``"ml-10m"``, ``"ml-20m"``, ``"ml-25m"``, ``"ml-32m"`` or ``"ml-latest"``. The
        ``ml-`` may be left out.
    catalogue : DataFrame or path, optional
        A film table whose columns the rated films gain, as in `read_ratings`.
    base_url : str, default="https://files.grouplens.org/datasets/movielens"
        Where the zip files are.
    data_home, download_if_missing, max_age_days, n_retries, delay, timeout, verbose
        As in `fetch_films`, except that a saved set is kept for good.

    Returns
    -------
    DataFrame
        One row a rating: ``user``, ``user_rating`` (0 to 10), ``rated_on``, ``title``,
        ``year``, ``genres``, and ``imdb_id`` where the set has it.

    Raises
    ------
    OSError
        If the zip can't be fetched whole.

    Examples
    --------
    >>> from skfilm.datasets import fetch_movielens
    >>> ratings = fetch_movielens("ml-latest-small")  # doctest: +SKIP
    """
    if (edition := str(name).lower().removeprefix("ml-")) not in _NAMES:
        known = ", ".join(f"'ml-{known}'" for known in _NAMES)
        raise ValueError(f"MovieLens has no set called {name!r}. Use one of {known}.")
    url = f"{base_url.rstrip('/')}/ml-{edition}.zip"
    with open_store(
        data_home,
        "movielens",
        download_if_missing=download_if_missing,
        max_age_days=max_age_days,
        notice=_TERMS if verbose else None,
    ) as store:
        path = download(url, store, Client(n_retries, delay, timeout), verbose)
        with zipfile.ZipFile(path) as archive:
            members = [
                archive.open(member)
                for member in archive.namelist()
                if PurePosixPath(member).name in _MEMBERS
            ]
            return read_ratings(members, catalogue)
