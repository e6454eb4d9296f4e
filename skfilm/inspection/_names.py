"""A slate's names that the model has never seen."""

from typing import Any

import pandas as pd
from rapidfuzz import fuzz, process, utils
from sklearn.utils.validation import check_is_fitted

from skfilm._cells import name_key, parse_lists
from skfilm._fitted import best_estimator

_LEAST_LIKENESS = 75


def unknown_names(model: Any, films: pd.DataFrame, *, k: int = 3) -> pd.DataFrame:
    """List the names that a model has never seen, with the nearest that it knows.

    An unknown studio or star is forecast like a newcomer, so a misspelling is costly.
    Case, accents and punctuation never make a name unknown.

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
    gate: Any = getattr(best_estimator(model), "named_steps", {}).get("columns")
    if not hasattr(gate, "spellings_"):
        raise TypeError(
            "Expected a film system, which starts with a FilmColumns named 'columns', "
            f"but got a {type(model).__name__}."
        )
    found = []
    for column in (name for name in gate.columns_ if name in films):
        spellings = gate.spellings_.get(column, {})
        cells = parse_lists(films[column]) if spellings else []
        unknown = [
            (row, name)
            for row, names in enumerate(cells)
            for name in names
            if name_key(name) not in spellings
        ]
        nearest = _nearest({name for _, name in unknown}, list(spellings.values()), k)
        found += [(row, column, name, nearest[name]) for row, name in unknown]
    table = pd.DataFrame(found, columns=["row", "column", "name", "nearest"])
    table = table.sort_values("row", kind="stable")
    return table.set_axis(films.index.take(table.pop("row").astype(int)))


def _nearest(names: set[str], known: list[str], k: int) -> dict[str, list[str]]:
    plain = [utils.default_process(name) for name in known] if names else []
    nearest = {}
    for name in names:
        # This scorer also finds whole words in a longer name: "Universal [Pictures]".
        matches = process.extract(
            utils.default_process(name),
            plain,
            scorer=fuzz.token_ratio,
            limit=k,
            score_cutoff=_LEAST_LIKENESS,
        )
        nearest[name] = [known[position] for _, _, position in matches]
    return nearest
