"""The one warning about a slate's names."""

import warnings
from collections.abc import Mapping

import pandas as pd

from skfilm.table._known_names import KnownNames
from skfilm.table._schema import RESULT_COLUMNS

_MOST_LISTED = 25
# More released films than this are a test fold, and not anyone's typing.
_LARGEST_SLATE = 100


class NameWarning(UserWarning):
    """A typed name was taken as the table's, or a film's lead name is unknown.

    Examples
    --------
    >>> import warnings
    >>> from skfilm import NameWarning
    >>> warnings.simplefilter("error", NameWarning)  # doctest: +SKIP
    """


def warn_of_names(
    films: pd.DataFrame,
    clean: pd.DataFrame,
    known_names: Mapping[str, KnownNames],
    guesses: Mapping[str, str],
) -> None:
    """List the guesses, and the unknown first names of films with no result yet."""
    # Every year's released films bring newcomers, who are no misspelling.
    is_released = films.filter(RESULT_COLUMNS).notna().to_numpy().any(axis=1)
    if len(films) > _LARGEST_SLATE and is_released.all():
        return
    unknown = []
    for column, known in known_names.items():
        cells = clean[column].to_numpy()[~is_released] if column in clean else []
        leads = (cell if isinstance(cell, str) else cell[0] for cell in cells if cell)
        unknown += [f"{n!r} ({column})" for n in dict.fromkeys(leads) if n not in known]

    sentences = []
    if guesses:
        matched = [f"{typed!r} as {name!r}" for typed, name in guesses.items()]
        sentences.append(f"Read {_listed(matched)}.")
    if unknown:
        sentences.append(f"Not in the training films, so new: {_listed(unknown)}.")
    if sentences:
        remedy = "To change that, give aliases=; unknown_names suggests spellings."
        warnings.warn(" ".join([*sentences, remedy]), NameWarning, stacklevel=2)


def _listed(items: list[str]) -> str:
    more = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + f" and {more:,} more" * (more > 0)
