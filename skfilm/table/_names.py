"""Names: the key that their spellings share, and a column of them as numbers."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import regex
from numpy.typing import NDArray
from scipy import sparse

from skfilm.table._cells import parse_list

# In these scripts people often leave a mark out. In others, such as Devanagari and
# kana, a mark makes another letter.
_OPTIONAL_MARKS = regex.compile(
    r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hebrew}\p{Arabic}])\p{Mn}+"
)
_PUNCTUATION = regex.compile(r"[^\p{L}\p{N}\p{M}]+|[\ufe00-\ufe0f]")
_ASCII_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())


def name_key(name: str) -> str:
    """Return what a name's spellings share, whatever their case or punctuation."""
    folded = name.casefold()
    if folded.isascii():  # Several times faster than the pattern, with the same result.
        return folded.encode().translate(None, _ASCII_PUNCTUATION).decode() or folded
    folded = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", folded))
    return _PUNCTUATION.sub("", folded) or folded


class Credits(NamedTuple):
    """A column of lists, flattened: film ``rows[i]`` has the name ``names[codes[i]]``.

    Credits are in the order of the films, then of their billing. No film has a name
    twice, and `names` is in order of first appearance.
    """

    rows: NDArray[np.intp]
    codes: NDArray[np.intp]
    names: list[str]
    n_films: int

    @property
    def sizes(self) -> NDArray[np.intp]:
        """The number of names of each film."""
        return np.bincount(self.rows, minlength=self.n_films)

    @property
    def counts(self) -> NDArray[np.intp]:
        """The number of films of each name."""
        return np.bincount(self.codes, minlength=len(self.names))

    def look_up(self, positions: Mapping[str, int]) -> NDArray[np.intp]:
        """Return the position of each credit's name, or -1 if it has none."""
        found = [positions.get(name, -1) for name in self.names]
        return np.array(found, dtype=np.intp)[self.codes]

    def matrix(self, positions: Mapping[str, int], values: Any = 1) -> sparse.csr_array:
        """Return films by positions, holding one value, or one for each credit."""
        columns = self.look_up(positions)
        known = columns >= 0
        cells = self.rows[known].astype(np.int32), columns[known].astype(np.int32)
        values = np.broadcast_to(values, known.shape)[known]
        return sparse.csr_array((values, cells), (self.n_films, len(positions)))

    def renamed(self, names: Sequence[str]) -> "Credits":
        """Return these credits under new names. Equal ones merge, and "" goes."""
        codes, distinct = self.codes, self.names
        if names != distinct or not all(names):
            merged, kept = pd.factorize(np.array([n or None for n in names], object))
            codes, distinct = merged[codes], kept.tolist()
        keep = codes >= 0
        keep &= ~pd.Index(self.rows * (len(distinct) + 1) + codes + 1).duplicated()
        return Credits(self.rows[keep], codes[keep], distinct, self.n_films)

    def lists(self) -> list[list[str]]:
        """Return each film's names."""
        flat = np.array(self.names, dtype=object)[self.codes].tolist()
        ends = np.cumsum(self.sizes).tolist()
        return [flat[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def read_credits(cells: Iterable[Any], separator: str = "|") -> Credits:
    """Read a column whose cells are in any of the forms that `parse_list` takes."""
    cells = cells.tolist() if isinstance(cells, pd.Series | np.ndarray) else cells
    parse_text = cache(parse_list)  # Certificates have a dozen distinct cells.

    def parse(cell: Any) -> list[str]:
        if type(cell) is str:
            return parse_text(cell, separator)
        return [] if cell is None or cell is np.nan else parse_list(cell, separator)

    lists = [cell if type(cell) is list else parse(cell) for cell in cells]
    flat = np.fromiter(chain.from_iterable(lists), dtype=object)
    if pd.api.types.infer_dtype(flat, skipna=False) not in ("string", "empty"):
        return read_credits([parse_list(cell) for cell in lists])
    codes, names = pd.factorize(flat)
    rows = np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), np.intp))
    credits = Credits(rows, codes, names.tolist(), len(lists))
    return credits.renamed([name.strip() for name in credits.names])


def numbered(names: Iterable[str]) -> dict[str, int]:
    """Return the position of each name."""
    return {name: position for position, name in enumerate(names)}
