"""Telling series, episodes and games from films."""

import re

import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._headers import read_header
from skfilm.datasets._reading._text import as_arrow, as_texts, distinct, search
from skfilm.table._names import name_key

# Kinds of title, in the languages of IMDb's site and of the other main markets.
NOT_A_FILM = re.compile(
    r"s[eé]rie|[eé]pis[oó]d|folge|game|gioco|juego|jogo|jeu|spiel$|podcast|^tv$|"
    r"^(tv.?)?shows?$|^seasons?$|musi[ck].?v[ií]d|v[ií]d[eé]o ?(musi|clip)|^clip|"
    r"сериал|电视剧|剧集|综艺|시리즈",
    re.IGNORECASE,
)
_A_FILM = re.compile(r"movie|film|feature|pel[ií]cula|фильм|电影|영화", re.IGNORECASE)
# A run of years as IMDb gives it, and a length as Netflix does.
_ONLY_OF_A_SERIES = {
    "year": r"\(\d{4}–(?:\d{4}| ?)\)|^\d{4}–$",
    "runtime": r"(?i)^\d+ (?:season|episode|temporada)s?$",
}


def drop_series(table: pd.DataFrame, context: ReadContext) -> pd.DataFrame:
    """Leave out the rows that a column of kinds, years or lengths says aren't films."""
    meanings = [read_header(header, context) for header in table.columns]
    columns = [meaning.column if meaning else "" for meaning in meanings]
    for column in ("title_type", *_ONLY_OF_A_SERIES):
        for position in (i for i, own in enumerate(columns) if own == column):
            texts = as_texts(table.iloc[:, position])
            if column == "title_type":
                is_other = _are_other_kinds(texts).to_numpy()
            else:
                is_other = search(as_arrow(texts), _ONLY_OF_A_SERIES[column])
            if is_other.any():
                context.report(texts[is_other], "Series, episodes and games, left out")
                table = table[~is_other]
    return table


def _are_other_kinds(texts: pd.Series) -> pd.Series:
    kinds = distinct(texts)
    is_film = texts.isin([kind for kind in kinds if _A_FILM.search(kind)])
    is_other = ~is_film & texts.isin([k for k in kinds if NOT_A_FILM.search(k)])
    # Unless it is IMDb's, a "Type" may as well be "Sequel" or "Game adaptation".
    n_filled = (texts != "").sum()
    is_mixed = is_film.any() and (is_film | is_other).sum() > n_filled / 2
    is_imdbs = name_key(str(texts.name)) == "titletype"
    return is_other & (is_imdbs or is_mixed or is_other.sum() == n_filled)
