"""Cells as clean text, the spellings of "missing", and cells that are only text."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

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
UNTIDY = r"^'|[\x{a0}\x{200b}\x{feff}\x{300}-\x{36f}\x{1100}-\x{11ff}\x{3099}\x{309a}]"
_INVISIBLE = re.compile("[\x00\u200b\ufeff\ud800-\udfff]")
# The mark that keeps a spreadsheet from running a cell, such as the title "+1".
_ESCAPED_FORMULAS = ("'=", "'+", "'-", "'@")
_IMDB_ID = re.compile(r"(?:.*\btt)?0*([1-9]\d{0,9})(?:\.0|/.*)?", re.I | re.ASCII)
_TRUTH = dict.fromkeys(["true", "yes", "y", "1", "1.0", "x", "sí", "si", "是"], True)
_TRUTH |= dict.fromkeys(["false", "no", "n", "0", "0.0", "否"], False)


_TEXT = pd.StringDtype("pyarrow", np.nan)
_ARROW_TYPES = {float: pa.float64(), "str": pa.large_string()}


class FormattedNumber(float):
    """A spreadsheet's number, with the text that its format shows: "1500 €"."""

    text: str


class UnreadError(Exception):
    """Why a cell is made missing, as the report words it."""


def as_text(cell: Any) -> str:
    """Return any cell as trimmed, composed text, which is empty if it is missing."""
    if isinstance(cell, str):
        if not cell.isascii() or "\x00" in cell:
            cell = _INVISIBLE.sub("", cell).replace("\xa0", " ")
            cell = unicodedata.normalize("NFC", cell)
        return cell.strip()[cell.startswith(_ESCAPED_FORMULAS) :]
    if isinstance(cell, FormattedNumber):
        return cell.text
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
            texts = pa.array(map(as_text, values), pa.large_string()).take(codes)
        elif cells.dtype != "str":
            texts = pa.array(list(map(as_text, cells.tolist())), pa.large_string())
        else:
            texts = pc.utf8_trim_whitespace(as_arrow(cells).fill_null(""))
            is_ascii = np.asarray(pc.string_is_ascii(texts))
            is_unusual = ~is_ascii | np.asarray(pc.starts_with(texts, "'"))
            if is_unusual.any():
                untidy = pc.match_substring_regex(texts.filter(is_unusual), UNTIDY)
                is_unusual[is_unusual] = np.asarray(untidy)
                texts = _rewritten(texts, is_unusual, as_text)
        for position in np.flatnonzero(
            np.asarray(pc.binary_length(texts)) > MAX_CELL_LENGTH
        ):
            check_length(texts[position].as_py())
    except ValueError as error:
        raise ValueError(f"In column {cells.name!r}: {error}") from error
    return _as_column(texts, cells)


def as_arrow(texts: pd.Series) -> pa.Array:
    """Return a column of text as one array."""
    array = pa.array(texts.array, pa.large_string())
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def search(texts: pa.Array, pattern: str) -> NDArray[np.bool_]:
    """Tell in which texts Arrow finds a pattern that most columns have nowhere."""
    # One search of the column joined is several times quicker than one of each cell.
    column = pa.LargeListArray.from_arrays([0, len(texts)], texts)
    joined = pc.binary_join(column, pa.scalar("\n", texts.type))
    if not pc.match_substring_regex(joined, f"(?m){pattern}")[0].as_py():
        return np.zeros(len(texts), dtype=bool)
    return np.asarray(pc.match_substring_regex(texts, pattern))


def rewrite(texts: pd.Series, pattern: str, change: Callable[[str], str]) -> pd.Series:
    """Change the cells in which Arrow finds a pattern, sparing Python the others."""
    cells = as_arrow(texts)
    is_found = search(cells, pattern)
    return (
        _as_column(_rewritten(cells, is_found, change), texts)
        if is_found.any()
        else texts
    )


def _rewritten(texts: pa.Array, mask: Any, change: Callable[[str], str]) -> pa.Array:
    changed = list(map(change, texts.filter(mask).to_pylist()))
    if not changed:
        return texts
    return pc.replace_with_mask(texts, pa.array(mask), pa.array(changed, texts.type))


def _as_column(texts: pa.Array, like: pd.Series) -> pd.Series:
    array = pd.arrays.ArrowStringArray(texts, dtype=_TEXT)
    return pd.Series(array, like.index, name=like.name, copy=False)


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
    is_blank = texts.isin(MISSING.union(_SPREADSHEET_ERRORS))
    blanks = texts[is_blank]
    what = f"{texts.name!r} is a spreadsheet's error, made missing"
    context.report(blanks[blanks.isin(_SPREADSHEET_ERRORS)], what)
    return texts.mask(is_blank)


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
