"""From Wikidata's statements, several to a fact, to one row a film."""

import re
from collections import defaultdict
from collections.abc import Iterable
from statistics import median
from typing import Any

from skfilm.datasets._fetching._genres import standard_genres
from skfilm.datasets._fetching._sparql import Row
from skfilm.datasets._fetching._wikidata_queries import (
    ANIMATED_FILMS,
    DOCUMENTARY,
    ENTITY,
)
from skfilm.table._names import name_key
from skfilm.table._schema import LIST_COLUMNS

_ITEM = re.compile(rf"{re.escape(ENTITY)}(Q\d+)")
_DOLLAR, _WORLD, _UNITED_STATES = "Q4917", "Q13780930", "Q30"
_MINUTES = {"Q7727": 1, "Q25235": 60, "Q11574": 1 / 60}
# A smaller amount was entered in thousands or millions: 7.386 for $7.386 million.
_LEAST_AMOUNT = 1000
_YEAR_PRECISION, _DAY_PRECISION = 9, 11
_FESTIVALS = {"Q220505", "Q27787439"}  # A film festival, and one edition of it.
# A film that opens later than this after its festival is being re-released.
_MOST_YEARS_TO_OPEN = 2
# Film series, trilogy, animated series, film franchise and media franchise.
_FRANCHISES = {"Q24856", "Q13593818", "Q56884562", "Q130371093", "Q196600"}
_LIST_ARTICLE = "Q13406463"
# Godzilla and Marvel each have about 40 films; Disney's animated features pass 60.
_LONGEST_FRANCHISE = 50


def item_id(address: str | None) -> str | None:
    """Return "Q42" for an item's address, and None for an unknown value's."""
    match = _ITEM.fullmatch(address or "")
    return match[1] if match else None


def item_ids(rows: Iterable[Row], variable: str) -> list[str]:
    """Return the distinct items that a variable holds, the oldest first."""
    ids = {item_id(row.get(variable)) for row in rows}
    return sorted(filter(None, ids), key=lambda id_: int(id_[1:]))


def grouped(rows: Iterable[Row], variable: str) -> dict[str, list[Row]]:
    """Return the rows for each value of a variable, with none for any other."""
    groups = defaultdict(list)
    for row in rows:
        groups[row[variable]].append(row)
    return groups


def to_film(rows: list[Row], series: dict[str, list[Row]]) -> dict[str, Any]:
    """Return the cells of one film, given its rows and those of every series."""
    facts = grouped(rows, "column")
    film: dict[str, Any] = {column: _labels(facts[column]) for column in LIST_COLUMNS}
    kinds = item_ids(facts["kind"], "value")
    film["genres"] = standard_genres(
        film["genres"]
        + ["animated"] * (not set(kinds).isdisjoint(ANIMATED_FILMS))
        + ["documentary"] * (DOCUMENTARY in kinds)
    )
    titles = _labels(facts["title"]) + _texts(facts["original_title"])
    imdb_ids = [id_ for id_ in _texts(facts["imdb_id"]) if id_.startswith("tt")]
    budgets = _dollars(facts["budget"])
    runtimes = [
        float(row["value"]) * _MINUTES[unit]
        for row in _best(facts["runtime"])
        if (unit := item_id(row["unit"])) in _MINUTES
    ]
    return film | {
        "wikidata_id": item_id(rows[0]["film"]),
        "imdb_id": next(iter(imdb_ids), None),
        "title": next(iter(titles), None),
        "certificate": next(iter(_labels(facts["certificate"])), None),
        # Two budgets are usually the ends of a range; a second runtime, a later cut.
        "budget": median(_amounts(budgets)) if budgets else None,
        "runtime": min(runtimes, default=None),
        **_release(facts["dates"]),
        **_grosses(facts["revenue"]),
        **_franchise(facts, film["studios"], series),
    }


def _labels(rows: list[Row]) -> list[str]:
    """Return names, those of older items first: RDF keeps no billing order."""
    labels = {item_id(row["value"]): row.get("en", row.get("mul")) for row in rows}
    return list(dict.fromkeys(filter(None, map(labels.get, item_ids(rows, "value")))))


def _texts(rows: list[Row]) -> list[str]:
    return sorted(row["value"] for row in rows if "/genid/" not in row["value"])


def _best(rows: Iterable[Row]) -> list[Row]:
    """Return the preferred statements, else the normal ones."""
    by_rank = grouped(rows, "rank")
    ontology = "http://wikiba.se/ontology#"
    return by_rank[f"{ontology}PreferredRank"] or by_rank[f"{ontology}NormalRank"]


def _dollars(rows: list[Row]) -> list[Row]:
    return [
        row
        for row in rows
        if item_id(row["unit"]) == _DOLLAR
        and float(row["value"]) >= _LEAST_AMOUNT
        and not row["rank"].endswith("DeprecatedRank")
    ]


def _amounts(rows: list[Row]) -> list[float]:
    return [float(row["value"]) for row in _best(rows)]


def _grosses(rows: list[Row]) -> dict[str, float | None]:
    """Return the worldwide gross, and never one country's in its place."""
    by_place = grouped(({"place": "", **row} for row in _dollars(rows)), "place")
    # Ranks count within a place, and of several reports the largest is the latest.
    totals = {place: max(_amounts(rows)) for place, rows in by_place.items()}
    worldwide, unplaced = totals.pop(ENTITY + _WORLD, 0), totals.pop("", 0)
    largest_part = max(totals.values(), default=0)
    if not worldwide or worldwide < largest_part:
        worldwide = unplaced if unplaced > largest_part else 0
    return {
        "revenue": worldwide or None,
        "us_gross": totals.get(ENTITY + _UNITED_STATES),
    }


def _release(rows: list[Row]) -> dict[str, Any]:
    """Return the year of the first showing, and the day that the film opened."""
    dates = [
        row
        for row in _best(rows)
        if int(row["precision"]) >= _YEAR_PRECISION and row["value"][:4].isdigit()
    ]
    if not dates:
        return {"year": None, "release_date": None}
    year = min(map(_year, dates))
    # A gross is not known a month after a festival, as a track record would assume.
    at_festivals = {r["value"] for r in dates if item_id(r.get("kind")) in _FESTIVALS}
    openings = [
        row
        for row in dates
        if row["value"] not in at_festivals and _year(row) <= year + _MOST_YEARS_TO_OPEN
    ] or dates
    opening_year = min(map(_year, openings))
    days = [
        row["value"][:10]
        for row in openings
        if int(row["precision"]) >= _DAY_PRECISION and _year(row) == opening_year
    ]
    return {"year": year, "release_date": min(days, default=None)}


def _year(date: Row) -> int:
    return int(date["value"][:4])


def _franchise(
    facts: dict[str, list[Row]], studios: list[str], series: dict[str, list[Row]]
) -> dict[str, Any]:
    """Return the film's narrowest series that isn't a list or a studio's output."""
    candidates = []
    for row in facts["series"]:
        about = series[row["value"]]
        if not about or not (labels := _labels([row])):
            continue
        kinds = {*item_ids(about, "kind"), *item_ids(about, "parent_kind")}
        size = int(about[0]["size"])
        if (
            (kinds & _FRANCHISES or not kinds)
            and _LIST_ARTICLE not in kinds
            and size <= _LONGEST_FRANCHISE
            and not any(name_key(studio) in name_key(labels[0]) for studio in studios)
        ):
            candidates.append((size, labels[0], about[0]["start"]))
    if not candidates:
        return {"collection": None, "sequel": False}
    _, name, start = min(candidates)
    # The table may begin after the series did, so it can't tell this by itself.
    is_sequel = all(start < row["value"] for row in _best(facts["dates"]))
    return {"collection": name, "sequel": is_sequel}
