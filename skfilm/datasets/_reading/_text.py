"""Cells as clean text, the spellings of "missing", and cells that are only text."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skfilm.datasets._reading._context import ReadContext, locate
from skfilm.table._cells import MAX_CELL_LENGTH, check_length, parse_list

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

_SPREADSHEET_ERRORS = ["#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"]
# What `as_text` would change, in the syntax of Arrow's regular expressions.
_UNTIDY = r"[\x{a0}\x{200b}\x{feff}\x{300}-\x{36f}\x{1100}-\x{11ff}\x{3099}\x{309a}]"
_INVISIBLE = re.compile("[\x00\u200b\ufeff\ud800-\udfff]")
_IMDB_ID = re.compile(r"(?:.*\btt)?0*([1-9]\d{0,9})(?:\.0|/.*)?", re.I | re.ASCII)
_TRUTH = dict.fromkeys(["true", "yes", "y", "1", "1.0", "x", "sí", "si", "是"], True)
_TRUTH |= dict.fromkeys(["false", "no", "n", "0", "0.0", "否"], False)


_ARROW_TYPES = {float: pa.float64(), "str": pa.large_string()}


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
        if cells.dtype.kind in "iufbmM":  # Numbers and dates repeat a great deal.
            codes, values = pd.factorize(cells, use_na_sentinel=False)
            written = pd.array(list(map(as_text, values)), "str")
            texts = pd.Series(written[codes], cells.index, name=cells.name)
        elif cells.dtype != "str":
            texts = pd.Series(
                map(as_text, cells.tolist()), cells.index, "str", cells.name
            )
        else:
            texts = cells.fillna("").str.strip()
            unusual = np.flatnonzero(pc.invert(pc.string_is_ascii(pa.array(texts))))
            if len(unusual):
                untidy = pc.match_substring_regex(
                    pa.array(texts).take(unusual), _UNTIDY
                )
                if len(positions := unusual[np.asarray(untidy)]):
                    texts.iloc[positions] = list(map(as_text, texts.iloc[positions]))
        n_bytes = np.asarray(pc.binary_length(pa.array(texts)))
        for position in np.flatnonzero(n_bytes > MAX_CELL_LENGTH):
            check_length(texts.iloc[position])
    except ValueError as error:
        raise ValueError(f"In column {cells.name!r}: {error}") from error
    return texts


def distinct(texts: pd.Series) -> list[str]:
    """Return a column's distinct texts, in order."""
    return pc.unique(pa.array(texts)).to_pylist()


def convert(
    texts: pd.Series,
    parse: Callable[[str], Any],
    dtype: Any,
    context: ReadContext,
    plain: str | None = None,
) -> pd.Series:
    """Parse each distinct text once, and report those that raise `UnreadError`.

    Cells that match the pattern `plain` need only a cast, which is far quicker.
    """
    if plain:
        is_plain = texts.str.fullmatch(plain)
        cast = pc.cast(pa.array(texts.where(is_plain)), _ARROW_TYPES[dtype])
        column = cast.to_pandas().set_axis(texts.index)
        is_other = (~is_plain & (texts != "")).to_numpy()
        if is_other.any():
            column[is_other] = convert(
                texts[is_other], parse, dtype, context
            ).to_numpy()
        return column

    codes, uniques = pd.factorize(texts)
    values = np.full(len(uniques), None, dtype=object)
    unread: dict[str, list[int]] = {}
    for code, text in enumerate(pa.array(uniques).to_pylist()):
        if text not in MISSING:
            try:
                values[code] = parse(text)
            except UnreadError as reason:
                unread.setdefault(str(reason), []).append(code)
    for why, examples in unread.items():
        context.report(
            texts[np.isin(codes, examples)], f"{texts.name!r} {why}, made missing"
        )
    return pd.Series(
        pd.Series(values, dtype=object).astype(dtype).array[codes], texts.index, dtype
    )


def ambiguity_error(texts: pd.Series, text: str, doubt: str, remedy: str) -> ValueError:
    """Return the error for a cell that has two readings."""
    place = locate(texts[texts == text])
    return ValueError(f"In column {texts.name!r}, {place} {doubt}. Pass {remedy}.")


def parse_titles(texts: pd.Series) -> pd.Series:
    """Keep every title, "NA" and "None" too, but not the ranks of a numbered list."""
    rank = r"^\d+\. +"
    if len(texts) > 1 and re.match(rank, texts.iloc[0]) and texts.str.match(rank).all():
        return texts.str.replace(rank, "", regex=True)
    return texts.mask(texts == "")


def parse_prose(texts: pd.Series, context: ReadContext) -> pd.Series:
    """Return synopses, certificates or paths."""
    is_void = texts.isin(MISSING.union(_SPREADSHEET_ERRORS))
    voids = texts[is_void]
    what = f"{texts.name!r} is a spreadsheet's error, made missing"
    context.report(voids[voids.isin(_SPREADSHEET_ERRORS)], what)
    return texts.mask(is_void)


def parse_collections(texts: pd.Series, context: ReadContext) -> pd.Series:
    """Return each collection's name, which TMDB gives as a record."""

    def parse(text: str) -> str | None:
        try:
            return next(iter(parse_list(text)), None) if text[0] in "[{" else text
        except ValueError:
            raise UnreadError("isn't a whole record") from None

    return convert(parse_prose(texts, context).fillna(""), parse, "str", context)


def parse_imdb_ids(texts: pd.Series, context: ReadContext) -> pd.Series:
    """Return ids like tt0000123 from themselves, their numbers or their addresses."""

    def parse(text: str) -> str:
        if match := _IMDB_ID.fullmatch(text[:200]):
            return f"tt{match[1]:0>7}"
        raise UnreadError("isn't an IMDb id")

    return convert(texts, parse, "str", context, plain="tt[1-9]?[0-9]{7}")


def parse_truths(texts: pd.Series, context: ReadContext) -> pd.Series:
    """Return yes or no."""

    def parse(text: str) -> bool:
        if text.casefold() in _TRUTH:
            return _TRUTH[text.casefold()]
        raise UnreadError("isn't true or false")

    return convert(texts, parse, "boolean", context)
