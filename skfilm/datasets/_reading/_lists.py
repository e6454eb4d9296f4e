"""Columns of names, whatever joins them."""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd

from skfilm._cells import CellLimitError, parse_list, parse_records
from skfilm.datasets._reading._job import Job
from skfilm.datasets._reading._text import MISSING, as_text

# What follows a comma inside one name: "Downey, Jr.", "Lucasfilm, Ltd", "Korea, South".
_NAME_TAIL = re.compile(
    r"([js]r|ii|iii|iv|ph\.?d|m\.d|inc|incorporated|ltda?|limited|l\.?l\.?[cp]|l\.?p|co|"
    r"corp|plc|gmbh|s\.?[al]|a\.?i\.?e|s\.?r\.?l|s\.?p\.?a|the|l[ae]|l[aeo]s|el|"
    r"south|north|.*republic of( the)?)\.?( ?\(.*\))?",
    re.IGNORECASE,
)
_CHINESE = re.compile("[\u4e00-\u9fff]")
_BETWEEN_PEOPLE = re.compile(r"[;；、，\n]| / ")
# Douban joins names with slashes, or with two spaces once a scraper has removed them.
_BETWEEN_CHINESE = re.compile(r"[;；、，\n/]|  ")
_BETWEEN = {
    "studios": re.compile(r"[;；、，\n]"),  # "Cruise / Wagner Productions" is one.
    **dict.fromkeys(["genres", "countries", "languages"], re.compile(r"[;；、，\n/]")),
}
_JOBS = {
    "directors": {"Director"},
    "writers": {"Screenplay", "Writer", "Story", "Novel", "Author", "Original Story"},
}


def parse_names(cells: pd.Series, column: str, job: Job) -> list[list[str]]:
    """Return each cell's names."""
    values = [as_text(c) if isinstance(c, str) else c for c in cells.tolist()]
    texts = [value for value in values if isinstance(value, str)]
    has_bars = any("|" in text or text.startswith(("['", '["', "[{")) for text in texts)

    def split(value: Any) -> list[str]:
        if not isinstance(value, str):
            return parse_list(value)
        if value in MISSING:
            return []
        if value[0] in "[{" and value[-1] in "]}" and not re.search("['\"]", value):
            return _split_prose(value.strip("[]{}"), column)
        if "|" in value or value[0] in "[{":
            return parse_list(value)
        # A genre never holds a comma, so it splits even beside cells with bars.
        if has_bars and column != "genres":
            return [value]
        return _split_prose(value, column)

    return [
        names if MISSING.isdisjoint(names) else [n for n in names if n not in MISSING]
        for names in _each_cell(split, values, cells, job)
    ]


def parse_crew(cells: pd.Series, job: Job) -> dict[str, list[list[str]]]:
    """Return the directors and writers among TMDB's records of a crew."""
    crews = _each_cell(_credited, cells.tolist(), cells, job)
    return {
        column: [
            parse_list([who for role, who in crew if role == column]) for crew in crews
        ]
        for column in _JOBS
    }


def _credited(cell: Any) -> list[tuple[str, Any]]:
    return [
        (column, record)
        for record in parse_records(cell)
        for column, jobs in _JOBS.items()
        if str(record.get("job")) in jobs
        or (column == "writers" and record.get("department") == "Writing")
    ]


def _each_cell(
    parse: Callable[[Any], list[Any]], values: list[Any], cells: pd.Series, job: Job
) -> list[list[Any]]:
    lists, broken = [], []
    for position, value in enumerate(values):
        try:
            lists.append(parse(value))
        except CellLimitError as error:
            place = f"{cells.index.name} {cells.index[position]}"
            raise ValueError(f"In column {cells.name!r}, {place}: {error}") from error
        except ValueError:
            lists.append([])
            broken.append(position)
    job.report(cells.iloc[broken], f"{cells.name!r} isn't a whole list, made missing")
    return lists


def _split_prose(text: str, column: str) -> list[str]:
    between = _BETWEEN.get(column, _BETWEEN_PEOPLE)
    parts = (_BETWEEN_CHINESE if _CHINESE.search(text) else between).split(text)
    if "," in text:
        # Company names hold bare commas: "Jackson/McHenry Company,The".
        comma = ", " if column == "studios" else ","
        parts = [name for part in parts for name in _split_at_commas(part, comma)]
    return parse_list(parts)


def _split_at_commas(text: str, comma: str) -> list[str]:
    names: list[list[str]] = []
    open_brackets = 0
    for piece in text.split(comma):
        if names and (open_brackets > 0 or _NAME_TAIL.fullmatch(piece.strip())):
            names[-1].append(piece)
        else:
            names.append([piece])
        open_brackets += piece.count("(") - piece.count(")")
    return [comma.join(pieces) for pieces in names]
