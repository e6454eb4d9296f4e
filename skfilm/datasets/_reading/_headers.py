"""What a file's headers mean."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._units import header_unit
from skfilm.table._names import name_key
from skfilm.table._schema import LIST_COLUMNS, NUMBER_COLUMNS

# Case, accents, spaces and punctuation don't matter. Of two in a file, the first wins.
HEADERS = {
    "imdb_id": "imdb id, const, tconst, imdb title id, id imdb, imdb编号",
    "title": (
        "title, movie title, film title, primary title, movie, film, movie name, "
        "film name, series title, name, working title, project, original title, "
        "título, película, título original, nombre, "
        "片名, 电影名, 电影名称, 影片名称, 名称, 标题, 电影"
    ),
    "year": (
        "year, release year, year of release, released year, title year, start year, "
        "año, anio, anyo, "
        "年份, 上映年份, 年代"
    ),
    "synopsis": (
        "synopsis, overview, plot, plot summary, summary, description, storyline, "
        "logline, "
        "sinopsis, argumento, resumen, descripción, "
        "剧情简介, 简介, 梗概"
    ),
    "genres": "genres, genre, géneros, género, 类型, 电影类型",
    "writers": (
        "writers, writer, screenwriters, screenwriter, screenplay, written by, "
        "guion, guionistas, guionista, "
        "编剧"
    ),
    "studios": (
        "studios, studio, production companies, production company, companies, "
        "company, "
        "productoras, productora, estudio, "
        "制片公司, 出品公司, 制作公司"
    ),
    "collection": (
        "collection, belongs to collection, franchise, "
        "colección, saga, franquicia, "
        "系列"
    ),
    "sequel": "sequel, is sequel, secuela, 续集",
    "countries": (
        "countries, country, production countries, countries origin, "
        "country of origin, origin country, "
        "países, país, "
        "制片国家/地区, 国家/地区, 国家, 地区"
    ),
    "languages": (
        "languages, language, spoken languages, original language, "
        "idiomas, idioma, "
        "语言"
    ),
    "release_date": (
        "release date, released, date of release, release, premiere, date published, "
        "opening date, date, "
        "fecha de estreno, fecha estreno, estreno, fecha, "
        "上映日期, 上映时间"
    ),
    "budget": (
        "budget, production budget, estimated budget, presupuesto, 预算, 制作成本, 成本"
    ),
    "directors": (
        "directors, director, director name, directed by, directores, dirección, 导演"
    ),
    "cast": (
        "cast, actors, actor, actor name, stars, star, starring, lead cast, "
        "reparto, actores, elenco, "
        "主演, 演员"
    ),
    "runtime": (
        "runtime, runtime minutes, running time, duration, length, duración, 片长, 时长"
    ),
    "certificate": (
        "certificate, certification, mpaa, mpa, mpaa rating, rating mpaa, "
        "content rating, age rating, rated, "
        "clasificación, "
        "分级"
    ),
    "poster": "poster, poster file, cartel, 海报",
    "revenue": (
        "revenue, worldwide gross, gross worldwide, world gross, "
        "worldwide box office, box office worldwide, worldwide revenue, "
        "revenue worldwide, worldwide, box office, total gross, gross, "
        "recaudación, taquilla, ingresos, "
        "票房"
    ),
    "rating": (
        "rating, imdb rating, rating imdb, vote average, average rating, avg vote, "
        "imdb score, score, "
        "nota media, nota, puntuación, valoración, "
        "豆瓣评分, 评分"
    ),
    "votes": (
        "votes, num votes, vote count, imdb votes, number of votes, no of votes, "
        "num voted users, "
        "votos, votaciones, "
        "评价人数, 评分人数"
    ),
    # These aren't film columns: read_films leaves them under their own names.
    "crew": "crew",
    "title_type": "title type",
    "user": "user, user id, usuario, 用户",
    "user_rating": (
        "user rating, your rating, you rated, my rating, my score, "
        "nota usuario, mi nota, tu nota, "
        "我的评分, 个人评分"
    ),
    "rated_on": (
        "rated on, date rated, watched date, date watched, timestamp, "
        "fecha de voto, "
        "评分日期, 打分日期"
    ),
}
_KNOWN = {
    name_key(header): (column, rank)
    for column, headers in HEADERS.items()
    for rank, header in enumerate(headers.split(", "))
}
_WORD = re.compile(r"[^\W_]+")
_BRACKETED = re.compile(r"[(（].*")
_LONGEST_HEADER = 80


class Meaning(NamedTuple):
    """A header's column, its rank among that column's names, and any unit after it."""

    column: str
    rank: float
    unit: str = ""


def read_header(header: str, context: ReadContext) -> Meaning | None:
    """Return what a header means, by the user's `columns` or else by our table."""
    if (target := override_of(header, context)) is None:
        return look_up(header)
    meaning = look_up(target)
    if meaning is None:
        return None
    # "Cost ($m)" is still in millions when it is named "budget".
    stated = _BRACKETED.search(header[:_LONGEST_HEADER])
    own_unit = stated and look_up(f"{target} {stated[0]}")
    return Meaning(
        meaning.column, -1, meaning.unit or (own_unit.unit if own_unit else "")
    )


def override_of(header: str, context: ReadContext) -> str | None:
    """Return the name that the user gave to a header, if any."""
    for given, target in context.columns.items():
        if name_key(str(given)) == name_key(header):
            return target
    return None


def known_in(row: Iterable[Any], context: ReadContext) -> dict[str, float]:
    """Return the columns that a row would name as a header, with their ranks."""
    short = (c for c in row if isinstance(c, str) and 0 < len(c) <= _LONGEST_HEADER)
    meanings = (read_header(cell, context) for cell in short)
    return {meaning.column: meaning.rank for meaning in meanings if meaning}


@lru_cache(maxsize=1024)
def look_up(header: str) -> Meaning | None:
    """Return what our table makes of "Budget ($m)", "Director(s)" or "actor_2_name"."""
    text = unicodedata.normalize("NFKC", header[:_LONGEST_HEADER])
    key = name_key(text)
    for word in _WORD.finditer(text):
        if known := _KNOWN.get(name_key(text[: word.end()])):
            column, rank = known
            rest = text[word.end() :].strip(" _:?*")
            if not rest.strip(".)]"):
                return Meaning(column, rank)
            if column in (*NUMBER_COLUMNS, "user_rating"):
                # "Revenue (domestic)" and "budget_adj" are other quantities.
                if header_unit(rest, column):
                    return Meaning(column, rank, rest)
            elif rest[0] in "([" and key not in _KNOWN:
                return Meaning(column, rank + 0.5, rest)
    numbered = _KNOWN.get(re.sub(r"\d", "", key))
    return Meaning(*numbered) if numbered and numbered[0] in LIST_COLUMNS else None
