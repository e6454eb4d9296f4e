"""Dropping the films that a genre classifier can't learn from."""

import numpy as np
import pandas as pd
import regex

from skfilm.table._cells import parse_lists
from skfilm.table._words import as_texts

# Chinese has no spaces, so each character counts as a word.
_WORD = regex.compile(r"\p{Han}|[^\P{L}\p{Han}][^\W\p{Han}]*")
# Well under half, as Chinese synopses quote names in Latin letters, and the reverse.
_LEAST_SHARE = 0.25


def drop_untaggable(
    films: pd.DataFrame, script: str | None = None
) -> tuple[pd.DataFrame, pd.Series]:
    """Drop films with no synopsis, no genre, or a synopsis in the wrong script.

    Parameters
    ----------
    films : DataFrame
        A film table with ``synopsis`` and ``genres``.
    script : str, default=None
        The Unicode script to keep: ``"Han"`` for Chinese, ``"Latin"`` for English or
        Spanish, ``"Cyrillic"`` and so on. A synopsis is dropped if under a quarter of
        its words are in it. None keeps every script.

    Returns
    -------
    kept : DataFrame
        The other films, with their index.
    dropped : Series
        How many films were dropped for each reason. A film counts under its first.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm.datasets import drop_untaggable
    >>> films = pd.DataFrame(
    ...     {"synopsis": ["他爱她", "He loves her", None], "genres": ["爱情"] * 3}
    ... )
    >>> kept, dropped = drop_untaggable(films, "Han")
    >>> dropped.to_dict()
    {'no synopsis': 1, 'no genre': 0, 'wrong script': 1}
    """
    if absent := [column for column in ("synopsis", "genres") if column not in films]:
        raise ValueError(
            f"The table has no {' or '.join(map(repr, absent))} column. Rename yours, "
            "or load the file with skfilm.datasets.read_films, which knows their usual "
            "names."
        )
    words = [_WORD.findall(text) for text in as_texts(films["synopsis"])]
    faults = {
        "no synopsis": [not found for found in words],
        "no genre": [not genres for genres in parse_lists(films["genres"])],
        "wrong script": _are_foreign(words, script),
    }
    is_kept, dropped = np.ones(len(films), dtype=bool), {}
    for reason, flags in faults.items():
        is_faulty = is_kept & np.array(flags, dtype=bool)
        dropped[reason] = is_faulty.sum()
        is_kept &= ~is_faulty
    return films[is_kept], pd.Series(dropped, name="dropped")


def _are_foreign(words: list[list[str]], script: str | None) -> list[bool]:
    if script is None:
        return [False] * len(words)
    try:
        letter = regex.compile(rf"\p{{Script={regex.escape(script)}}}")
    except regex.error:
        raise ValueError(
            f"script={script!r} is not a Unicode script. Use 'Han' for Chinese, or "
            "'Latin' for English and Spanish."
        ) from None
    return [
        sum(map(bool, map(letter.match, found))) < _LEAST_SHARE * len(found)
        for found in words
    ]
