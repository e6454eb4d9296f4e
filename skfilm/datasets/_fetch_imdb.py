"""IMDb's non-commercial data sets as a catalogue."""

import os
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from skfilm._cache import cached
from skfilm.datasets._fetching._client import Client
from skfilm.datasets._fetching._download import download
from skfilm.datasets._fetching._store import open_store
from skfilm.table._cells import parse_lists

_TERMS = (
    "IMDb's files are for personal and non-commercial use only: see "
    "https://developer.imdb.com/non-commercial-datasets/."
)
_FILES = ("title.ratings", "title.basics")
_CREDIT_FILES = ("title.principals", "name.basics")
_BASICS = {
    "tconst": "imdb_id",
    "primaryTitle": "title",
    "startYear": "year",
    "genres": "genres",
    "runtimeMinutes": "runtime",
}
_JOBS = {"writers": ["writer"], "directors": ["director"], "cast": ["actor", "actress"]}
_BLOCK_BYTES = 2**24


def fetch_imdb_catalogue(
    *,
    min_votes: int = 1000,
    credits: bool = False,
    base_url: str = "https://datasets.imdbws.com",
    data_home: str | os.PathLike[str] | None = None,
    download_if_missing: bool = True,
    max_age_days: float | None = 30,
    n_retries: int = 5,
    delay: float = 1.0,
    timeout: float = 90,
    verbose: bool = True,
) -> pd.DataFrame:
    """Fetch every well-known film that IMDb lists, with its rating and votes.

    IMDb allows `personal and non-commercial use
    <https://developer.imdb.com/non-commercial-datasets/>`_ only. The download is over
    200 MB, and resumes if it is stopped. It has been run only against local servers,
    not against IMDb itself.

    Parameters
    ----------
    min_votes : int, default=1000
        Films with fewer votes are left out.
    credits : bool, default=False
        Whether to add the principal writers, directors and cast, which a model of taste
        learns from. That is about 1 GB more.
    base_url : str, default="https://datasets.imdbws.com"
        Where the files are.
    data_home, download_if_missing, max_age_days, n_retries, delay, timeout, verbose
        As in `fetch_films`.

    Returns
    -------
    DataFrame
        One row a film or TV film: ``imdb_id``, ``title``, ``year``, ``genres``,
        ``runtime``, ``rating`` and ``votes``. IMDb's files have no budget or gross.

    Raises
    ------
    OSError
        If a file can't be fetched whole.

    Examples
    --------
    >>> from skfilm.datasets import fetch_imdb_catalogue, read_ratings
    >>> catalogue = fetch_imdb_catalogue(credits=True)  # doctest: +SKIP
    >>> ratings = read_ratings("letterboxd.zip", catalogue)  # doctest: +SKIP
    """
    client = Client(n_retries, delay, timeout)
    with open_store(
        data_home,
        "imdb",
        download_if_missing=download_if_missing,
        max_age_days=max_age_days,
        notice=_TERMS if verbose else None,
    ) as store:
        paths = [
            download(f"{base_url.rstrip('/')}/{name}.tsv.gz", store, client, verbose)
            for name in _FILES + (_CREDIT_FILES if credits else ())
        ]
        read = partial(_read_catalogue, min_votes, *paths)
        return cached(store.workspace, [min_votes, paths], read)


def _read_catalogue(
    min_votes: int, ratings_path: Path, basics_path: Path, *credit_paths: Path
) -> pd.DataFrame:
    ratings = _read(
        ratings_path,
        ["tconst", "averageRating", "numVotes"],
        pc.field("numVotes").cast(pa.int64()) >= min_votes,
    )
    titles = _read(
        basics_path,
        [*_BASICS, "titleType", "isAdult"],
        pc.field("titleType").isin(["movie", "tvMovie"]) & (pc.field("isAdult") == "0"),
    )
    names = {**_BASICS, "averageRating": "rating", "numVotes": "votes"}
    films = titles.merge(ratings, on="tconst")[list(names)].rename(columns=names)
    for column in ("year", "runtime", "rating", "votes"):
        films[column] = pd.to_numeric(films[column], errors="coerce").astype(float)
    films["genres"] = pd.Series(parse_lists(films["genres"], ","), dtype=object)
    return _with_credits(films, *credit_paths) if credit_paths else films


def _with_credits(
    films: pd.DataFrame, principals_path: Path, names_path: Path
) -> pd.DataFrame:
    principals = _read(
        principals_path,
        ["tconst", "ordering", "nconst", "category"],
        pc.field("tconst").isin(pa.array(films["imdb_id"], pa.string())),
    )
    people = _read(
        names_path,
        ["nconst", "primaryName"],
        pc.field("nconst").isin(pa.array(principals["nconst"].unique(), pa.string())),
    )
    billed = principals.astype({"ordering": int}).merge(people.dropna(), on="nconst")
    billed = billed.sort_values("ordering").astype(object)
    for column, jobs in _JOBS.items():
        credited = billed[billed["category"].isin(jobs)]
        lists = credited.groupby("tconst")["primaryName"].agg(list)
        cells = parse_lists(lists.reindex(films["imdb_id"]))
        films[column] = pd.Series(cells, dtype=object)
    return films


def _read(path: Path, columns: list[str], wanted: pc.Expression) -> pd.DataFrame:
    """Read the wanted rows a block at a time, as the files unpack to gigabytes."""
    try:
        with csv.open_csv(
            path,
            csv.ReadOptions(block_size=_BLOCK_BYTES),
            # Nothing is quoted: a title may open a quotation and never close it.
            csv.ParseOptions(delimiter="\t", quote_char=False),
            csv.ConvertOptions(
                column_types=dict.fromkeys(columns, pa.string()),
                include_columns=columns,
                null_values=[r"\N"],
                strings_can_be_null=True,
            ),
        ) as blocks:
            kept = [pa.table(block).filter(wanted) for block in blocks]
            return pa.concat_tables([blocks.schema.empty_table(), *kept]).to_pandas()
    except (pa.ArrowInvalid, pa.ArrowKeyError) as error:
        raise ValueError(
            f"{path} is not in IMDb's layout ({error}). Check base_url, and pass "
            "max_age_days=0 to fetch it again."
        ) from error
