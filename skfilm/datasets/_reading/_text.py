"""Cells as clean text, the spellings of "missing", and cells that are only text."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from skfilm._cells import check_length, parse_list
from skfilm.datasets._reading._job import Job, locate

_MISSING_WORDS = (
    *("", "-", "--", "–", "—", "?", "??", "???", "\\N", "<NA>", "NaN", "NaT", "#N/A"),
    *("na", "n/a", "n.a.", "nan", "null", "none", "unknown", "missing", "tbd", "tba"),
    *("tbc", "n/d", "desconocido", "sin datos", "无", "未知", "暂无", "待定"),
    *("(no genres listed)", "no overview found.", "Add a Plot"),
)
# "Na" and "Nan" are people's names.
MISSING = frozenset(
    spelling
    for word in _MISSING_WORDS
    for spelling in (word, word.upper(), word.capitalize())
) - {"Na", "Nan"}

_SPREADSHEET_ERROR = re.compile(r"#(DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)")
_INVISIBLE = re.compile("[\x00\u200b\ufeff\ud800-\udfff]")
_IMDB_ID = re.compile(r"(?:.*\btt)?0*([1-9]\d{0,9})(?:\.0|/.*)?", re.I | re.ASCII)
_TRUTH = dict.fromkeys(["true", "yes", "y", "1", "1.0", "x", "sí", "si", "是"], True)
_TRUTH |= dict.fromkeys(["false", "no", "n", "0", "0.0", "否"], False)


class UnreadError(Exception):
    """Why a cell is made missing, as the report words it."""


def as_text(cell: Any) -> str:
    """Return any cell as trimmed, composed text, which is empty if it is missing."""
    if isinstance(cell, str):
        if not cell.isascii() or "\x00" in cell:
            cell = _INVISIBLE.sub("", cell).replace("\xa0", " ")
            cell = unicodedata.normalize("NFC", cell)
        return cell.strip()
    if isinstance(cell, list | tuple | dict | np.ndarray):
        return ", ".join(parse_list(cell))
    if pd.isna(cell):
        return ""
    if isinstance(cell, float | np.floating):
        # A typed 1.234 gains a zero, so that it isn't taken for 1,234.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", str(cell)).removesuffix(".0")
    return str(cell)


def as_texts(cells: pd.Series) -> pd.Series:
    """Apply `as_text` to a column."""
    try:
        texts = list(map(as_text, cells.tolist()))
        check_length(max(texts, key=len, default=""))
    except ValueError as error:
        raise ValueError(f"In column {cells.name!r}: {error}") from error
    return pd.Series(texts, cells.index, dtype=object, name=cells.name)


def convert(
    texts: pd.Series, parse: Callable[[str], Any], dtype: Any, job: Job
) -> pd.Series:
    """Parse each distinct text once, and report those that raise `UnreadError`."""
    values: dict[str, Any] = dict.fromkeys(MISSING)
    unread: dict[str, list[str]] = {}
    cells = texts.tolist()
    for text in dict.fromkeys(cells):
        if text not in MISSING:
            try:
                values[text] = parse(text)
            except UnreadError as reason:
                values[text] = None
                unread.setdefault(str(reason), []).append(text)
    for why, examples in unread.items():
        job.report(texts[texts.isin(examples)], f"{texts.name!r} {why}, made missing")
    parsed = np.fromiter(map(values.__getitem__, cells), object, len(cells))
    return pd.Series(parsed, texts.index).astype(dtype)


def ambiguity_error(texts: pd.Series, text: str, doubt: str, remedy: str) -> ValueError:
    """Return the error for a cell that has two readings."""
    place = locate(texts[texts == text])
    return ValueError(f"In column {texts.name!r}, {place} {doubt}. Pass {remedy}.")


def parse_title(texts: pd.Series) -> pd.Series:
    """Keep every title, "NA" and "None" too, but not the ranks of a numbered list."""
    titles = texts.mask(texts == "").astype("str")
    rank = r"^\d+\. +"
    if len(titles) > 1 and all(re.match(rank, text) for text in texts.tolist()):
        return titles.str.replace(rank, "", regex=True)
    return titles


def parse_prose(text: str) -> str:
    """Return a synopsis, certificate or path."""
    if text[0] == "#" and _SPREADSHEET_ERROR.fullmatch(text):
        raise UnreadError("is a spreadsheet's error")
    return text


def parse_collection(text: str) -> str | None:
    """Return a collection's name, which TMDB gives as a record."""
    if not text.startswith(("{", "[")):
        return parse_prose(text)
    try:
        return next(iter(parse_list(text)), None)
    except ValueError:
        raise UnreadError("isn't a whole record") from None


def parse_imdb_id(text: str) -> str:
    """Return an id like tt0000123 from itself, its number or its web address."""
    if match := _IMDB_ID.fullmatch(text[:200]):
        return f"tt{match[1]:0>7}"
    raise UnreadError("isn't an IMDb id")


def parse_truth(text: str) -> bool:
    """Return yes or no."""
    try:
        return _TRUTH[text.casefold()]
    except KeyError:
        raise UnreadError("isn't true or false") from None
