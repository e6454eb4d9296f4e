"""A slate's names that the model has never seen."""

from typing import Any

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from skfilm._fitted import steps_of
from skfilm.table._columns import FilmColumns
from skfilm.table._spelling import nearest_names
from skfilm.table._validation import as_frame


def unknown_names(model: Any, films: pd.DataFrame, *, k: int = 3) -> pd.DataFrame:
    """List the names that a model has never seen, with the nearest that it knows.

    An unknown studio or star is forecast like a newcomer, so a misspelling is costly.
    Case, accents and punctuation never make a name unknown, and nor does a short form
    that ``FilmColumns`` matches.

    Parameters
    ----------
    model : estimator
        A fitted film system, or a search over one.
    films : DataFrame
        The films to check.
    k : int, default=3
        The most known names to suggest for each.

    Returns
    -------
    DataFrame
        One row for each unknown name of each film, under the film's own index:
        ``column``, ``name``, and ``nearest``, a list that is empty if none is near.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.inspection import unknown_names
    >>> films = make_films(100)
    >>> model = make_box_office_regressor().fit(films, films["revenue"])
    >>> unknown_names(model, pd.DataFrame({"genres": ["drama|Horor"]}))
       column   name   nearest
    0  genres  Horor  [Horror]
    """
    check_is_fitted(model)
    gate: Any = next((s for s in steps_of(model) if isinstance(s, FilmColumns)), None)
    if gate is None:
        raise TypeError(
            "Expected a film system, or any Pipeline with a FilmColumns, but got a "
            f"{type(model).__name__}."
        )
    films, found = as_frame(films), []
    for column, known in gate.known_names_.items():
        if column not in films or not known.spellings:
            continue
        credits, _ = known.respell(films[column])
        unknown = [name for name in credits.names if name not in known]
        nearest = nearest_names(unknown, [*reversed(known.spellings.values())], k)
        if column in ("studios", "collection"):  # "Paramont" has lost a word as well.
            heads = {name.split()[0]: name for name in known.spellings.values()}
            lost = [name for name in unknown if not nearest[name] and " " not in name]
            for name, near in nearest_names(lost, [*heads], k).items():
                nearest[name] = [heads[head] for head in near]
        found += [
            (row, column, name, nearest[name])
            for row, code in zip(credits.rows, credits.codes, strict=True)
            if (name := credits.names[code]) in nearest
        ]
    table = pd.DataFrame(found, columns=["row", "column", "name", "nearest"])
    table = table.sort_values("row", kind="stable")
    return table.set_axis(films.index.take(table.pop("row").astype(int)))
