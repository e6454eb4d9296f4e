"""Columns of names, whatever joins them."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skfilm._cells import CellLimitError, parse_list, parse_records
from skfilm.datasets._reading._job import Job
from skfilm.datasets._reading._text import MISSING, as_text, as_texts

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
_UNQUOTED_LIST = re.compile(r"""[\[{][^'"]*[\]}]""")
_AND = re.compile(" and | & ")
_MAY_BE_PROSE = "[,;；、，\n/&]|  | and "
_JOBS = {
    "directors": {"Director"},
    "writers": {"Screenplay", "Writer", "Story", "Novel", "Author", "Original Story"},
}


def parse_names(cells: pd.Series, column: str, job: Job) -> list[list[str]]:
    """Return each cell's names."""
    texts = as_texts(cells if cells.dtype == "str" else cells.map(_if_text))
    is_bracketed = texts.str.startswith(("[", "{")).to_numpy()
    bare = texts.mask(is_bracketed, "") if is_bracketed.any() else texts
    lists, is_plain = _split_at_bars(bare)
    is_plain &= ~is_bracketed
    # A genre never holds a comma, so it splits even beside cells with bars.
    is_prose = column == "genres" or not (
        bare.str.contains("|", regex=False).any()
        or texts.str.startswith(("['", '["', "[{")).any()
    )
    if is_prose:
        is_plain &= ~bare.str.contains(_MAY_BE_PROSE).to_numpy()

    @cache
    def split(text: str) -> list[str]:
        if text in MISSING:
            return []
        if _UNQUOTED_LIST.fullmatch(text):
            return _known(_split_prose(re.sub(r"[][{}]", "", text), column))
        if is_prose and "|" not in text and text[0] not in "[{":
            return _known(_split_prose(text, column))
        return _known(parse_list(text))

    def parse(cell: Any) -> list[str]:
        return split(cell).copy() if isinstance(cell, str) else _known(parse_list(cell))

    if cells.dtype != "str":
        is_typed = np.array(
            [not isinstance(c, str) for c in cells.tolist()], dtype=bool
        )
        is_plain &= ~is_typed
        texts = texts.astype(object).mask(is_typed, cells.astype(object))
    positions = np.flatnonzero(~is_plain)
    for position, names in zip(
        positions.tolist(), _each_cell(parse, texts.iloc[positions], job), strict=True
    ):
        lists[position] = names
    return lists


def parse_crew(cells: pd.Series, job: Job) -> dict[str, list[list[str]]]:
    """Return the directors and writers among TMDB's records of a crew."""
    crews = _each_cell(_credited, cells, job)
    return {
        column: [
            parse_list([who for role, who in crew if role == column]) for crew in crews
        ]
        for column in _JOBS
    }


def _split_at_bars(texts: pd.Series) -> tuple[list[list[str]], NDArray[np.bool_]]:
    """Split a whole column at once, and tell which rows need no tidying after it."""
    cells = pa.table([texts], ["cell"])["cell"].combine_chunks()
    split = pc.split_pattern(pc.if_else(pc.equal(cells, ""), None, cells), "|")
    encoded = split.flatten().dictionary_encode()
    names, codes = encoded.dictionary, np.asarray(encoded.indices)
    rows = np.asarray(split.value_parent_indices())

    is_padded = pc.not_equal(names, pc.utf8_trim_whitespace(names))
    is_odd = pc.or_(is_padded, pc.is_in(names, pa.array(MISSING, names.type)))
    is_plain = np.ones(len(texts), dtype=bool)
    is_plain[rows[np.asarray(is_odd)[codes]]] = False
    pairs = np.sort(rows * len(names) + codes)
    is_plain[pairs[1:][pairs[1:] == pairs[:-1]] // max(len(names), 1)] = False

    flat = np.asarray(names)[codes].tolist()
    return [
        flat[a:b] for a, b in pairwise(np.asarray(split.offsets).tolist())
    ], is_plain


def _if_text(cell: Any) -> str:
    return cell if isinstance(cell, str) else ""


def _known(names: list[str]) -> list[str]:
    if not all(map(str.isascii, names)):
        names = list(dict.fromkeys(map(as_text, names)))
    if MISSING.isdisjoint(names):
        return names
    return [name for name in names if name not in MISSING]


def _credited(cell: Any) -> list[tuple[str, Any]]:
    return [
        (column, record)
        for record in parse_records(cell)
        for column, jobs in _JOBS.items()
        if str(record.get("job")) in jobs
        or (column == "writers" and record.get("department") == "Writing")
    ]


def _each_cell(
    parse: Callable[[Any], list[Any]], cells: pd.Series, job: Job
) -> list[list[Any]]:
    lists, broken = [], []
    for position, value in enumerate(cells.tolist()):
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
    if column not in _BETWEEN:
        parts = [name for part in parts for name in _split_at_and(part)]
    return parse_list(parts)


def _split_at_and(text: str) -> list[str]:
    """Split "Ann Lee and Bo Chen", but not "Ann and Bo Lee"."""
    names = _AND.split(text.strip().removeprefix("and "))
    is_split = all(" " in name for name in names) and "(" not in text
    return names if is_split or len(names) == 1 else [text]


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
