"""Rebuild the tables in skfilm/datasets/data from their sources.

    pip install -e . bokeh-sampledata==2026.3 cpi rdata
    micromamba create -y -p R --no-deps -c conda-forge r-fivethirtyeight=0.6.2
    python tools/build_bundled_data.py R/lib/R/library/fivethirtyeight

Earlier releases of bokeh-sampledata hold other data, which is not free.
"""

import argparse
import sqlite3
import zlib
from contextlib import closing
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pandas as pd
import rdata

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

# These lists come from reading each row that is far from IMDb's or The Numbers' own.
# FiveThirtyEight joined its sources by title, so these films have another's figures,
# mostly a remake's: the Halloween of 1978 has the $15 million budget of 2007.
MISMATCHED_FILMS = """
    tt0067741 tt0067800 tt0071222 tt0074156 tt0075249 tt0076245 tt0077402 tt0077651
    tt0077713 tt0078767 tt0080716 tt0080749 tt0080761 tt0087538 tt0087800 tt0088993
    tt0093870 tt0100802 tt0110889 tt0114323 tt0115591 tt0116477 tt0119114 tt0120108
    tt0221889 tt0366920 tt0468492 tt0775489 tt0795368 tt0816462 tt0848228 tt0977855
    tt1132620 tt1227929 tt1323045 tt2094064
""".split()  # noqa: SIM905
# A dropped zero, or a gross in the budget's place: $140,000 for The Towering Inferno.
MISTYPED_BUDGETS = ["tt0068699", "tt0072308", "tt0117887", "tt1606389", "tt2002718"]
# Wikidata has L.A. Confidential in thousands, and The Blind Side three times too high.
MISTYPED_GROSSES = ["tt0119488", "tt0878804"]


def query(package: str, file: str, sql: str) -> pd.DataFrame:
    path = Path(str(distribution(package).locate_file(file)))
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        return pd.read_sql(sql, database)


def read_bechdel(package: Path) -> pd.DataFrame:
    """Read the table from an installed R package, which compresses each one apart."""
    start, size = rdata.read_rds(package / "data" / "Rdata.rdx")["variables"]["bechdel"]
    record = (package / "data" / "Rdata.rdb").read_bytes()[start : start + size]
    # The first four bytes give the size when unpacked.
    parsed = rdata.parser.parse_data(zlib.decompress(record[4:]), extension=".rds")
    classes = rdata.conversion.DEFAULT_CLASS_MAP
    tibble = {"tbl_df": classes["data.frame"]}
    table = rdata.conversion.convert(parsed, {**classes, **tibble})
    # Two ids have the wrong number of leading zeros.
    table.index = table["imdb"].str[2:].astype(int).map("tt{:07d}".format)
    return table[["budget", "domgross", "intgross"]].astype("Float64").astype(float)


def with_budgets(films: pd.DataFrame, bechdel: pd.DataFrame) -> pd.DataFrame:
    """Add FiveThirtyEight's budgets, and its worldwide gross where Wikidata has none.

    Where the two grosses differ, Wikidata's is far more often the one that IMDb gives.
    """
    films = films.set_index("imdb_id")
    theirs = bechdel.drop(MISMATCHED_FILMS).reindex(films.index)
    ours = films["revenue"].drop(MISTYPED_GROSSES).reindex(films.index)
    is_us_only = np.isclose(ours, theirs["domgross"], rtol=0.05) & (
        theirs["intgross"] > ours / 0.9
    )
    films["revenue"] = ours.mask(is_us_only).fillna(plausible(theirs["intgross"]))
    budgets = theirs["budget"].drop(MISTYPED_BUDGETS)
    films.insert(films.columns.get_loc("directors"), "budget", budgets)
    return films.reset_index()


def plausible(grosses: pd.Series) -> pd.Series:
    """Blank those entered in thousands or millions: 7.386 for $7.386 million."""
    return grosses.mask(grosses < 1000).round()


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
    films["revenue"] = plausible(films["revenue"])
    return films.drop_duplicates("imdb_id")


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled tables.")
    parser.add_argument("package", type=Path, help="the fivethirtyeight R package")
    films = with_budgets(build_films(), read_bechdel(parser.parse_args().package))
    films.to_csv(DATA / "films.csv.xz", index=False, float_format="%.12g")
    query("cpi", "cpi/cpi.db", PRICES_QUERY).to_csv(DATA / "cpi.csv", index=False)


if __name__ == "__main__":
    main()
