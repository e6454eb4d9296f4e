"""Rebuild the tables in skfilm/datasets/data from their sources.

    pip install -e . bokeh-sampledata==2026.3 cpi
    python tools/build_bundled_data.py

Earlier releases of bokeh-sampledata hold other data, which is not free.
"""

import sqlite3
from contextlib import closing
from importlib.metadata import distribution
from pathlib import Path

import pandas as pd

from skfilm.table._schema import LIST_COLUMNS

DATA = Path(__file__).parents[1] / "skfilm" / "datasets" / "data"
FILMS_QUERY = """
    SELECT imdbID AS imdb_id, Title AS title, Year AS year, Genre AS genres,
        Writer AS writers, Production AS studios, Country AS countries,
        Language AS languages, Released AS release_date, Director AS directors,
        "Cast" AS "cast", Runtime AS runtime, omdb.Rating AS certificate,
        BoxOffice AS revenue, tomatoes.Rating AS rating, Reviews AS votes
    FROM omdb JOIN tomatoes USING (ID) ORDER BY Year, Released, imdbID
"""
# All urban consumers, all items, not seasonally adjusted; M13 is the annual average.
PRICES_QUERY = """
    SELECT year, value AS cpi FROM indexes
    WHERE series = 'CUUR0000SA0' AND period = 'M13' ORDER BY year
"""
NAME_SEPARATOR = r", (?!(?:Jr|Sr|II|III|Inc|Ltd|LLC|S\.A)\b)"


def query(package: str, file: str, sql: str) -> pd.DataFrame:
    path = Path(str(distribution(package).locate_file(file)))
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        return pd.read_sql(sql, database)


def build_films() -> pd.DataFrame:
    if distribution("bokeh-sampledata").version != "2026.3":
        raise SystemExit("Install bokeh-sampledata==2026.3, whose film table is CC0.")
    films = query("bokeh-sampledata", "bokeh_sampledata/_data/movies.db", FILMS_QUERY)
    for column in LIST_COLUMNS:
        films[column] = films[column].str.replace(NAME_SEPARATOR, "|", regex=True)
    # Wikidata writes a bare year as the first of January.
    films["release_date"] = films["release_date"].mask(
        films["release_date"].str.endswith("-01-01")
    )
    # Such grosses were entered in thousands or millions: 7.386 for $7.386 million.
    films["revenue"] = films["revenue"].mask(films["revenue"] < 1000).round()
    return films.drop_duplicates("imdb_id")


def main() -> None:
    build_films().to_csv(DATA / "films.csv.xz", index=False, float_format="%.12g")
    query("cpi", "cpi/cpi.db", PRICES_QUERY).to_csv(DATA / "cpi.csv", index=False)


if __name__ == "__main__":
    main()
