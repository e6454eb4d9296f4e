"""Box-office forecasts as they would have been made, period by period."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier
from sklearn.utils import check_consistent_length
from sklearn.utils.parallel import Parallel, delayed
from tqdm.auto import tqdm

from skfilm._fitted import last_step, unwrap
from skfilm.metrics._box_office import log_error, one_away_accuracy
from skfilm.model_selection._baselines import baselines_for
from skfilm.model_selection._slate import as_slate
from skfilm.model_selection._split import TemporalSplit
from skfilm.table._name_warning import NameWarning
from skfilm.table._schema import RESULT_COLUMNS
from skfilm.table._targets import check_revenue
from skfilm.table._time import release_span, release_year
from skfilm.table._validation import as_frame, as_numbers
from skfilm.tabular._discretizer import RevenueDiscretizer

_LEVELS = {"forecast": 0.5, "low": 0.1, "high": 0.9}


@dataclass(frozen=True)
class Backtest:
    """The result of `backtest`.

    Attributes
    ----------
    scores : DataFrame
        One row for each model and period, and ``"all"`` for the periods pooled:
        ``n_films``, ``log_error``, ``accuracy`` and ``one_away`` on the classes, and
        the ``coverage`` of the 80% range, where a model has one. ``slate_log_error``
        and ``slate_coverage`` are on the same films as `as_slate` cuts them, which is
        what to expect of films that aren't made yet. They are missing for a model that
        refuses blanks.
    predictions : DataFrame
        One row for each model and test film, under the film's own index: ``model``,
        ``period``, ``row`` (its position), ``year``, ``actual``, ``forecast``,
        ``actual_class`` and ``forecast_class``. skfilm's regressors add ``low`` and
        ``high`` and, with ``amount``, ``chance``. ``slate_forecast``, ``slate_low``
        and so on are those of the slate row.
    """

    scores: pd.DataFrame
    predictions: pd.DataFrame


def backtest(
    models: Any,
    films: Any,
    y: Any = None,
    *,
    cv: Any = 3,
    n_classes: int = 9,
    baselines: bool = True,
    amount: Any = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Backtest:
    """Score box-office models, and simple baselines, on films later than they saw.

    Class edges are learnt in each fold from its training revenue. A classifier is
    trained on those classes, and its class is read as that class's median revenue.

    Parameters
    ----------
    models : estimator, list of them, or dict of them by name
        Regressors of revenue, or classifiers.
    films : DataFrame
        The film table.
    y : array-like of shape (n_films,), default=None
        Revenue. By default, the table's ``revenue``.
    cv : int or splitter, default=3
        A ``TemporalSplit``, or its number of periods.
    n_classes : int, default=9
        The number of equal-sized revenue classes.
    baselines : bool, default=True
        Whether to add the median of recent films and, where there are budgets, a line
        from ln(budget) to ln(revenue).
    amount : float or array-like of shape (n_films,), default=None
        Also record each film's chance of grossing more than this.
    n_jobs : int, default=None
        How many fits to run at once.
    verbose : bool, default=False
        Whether to show a progress bar.

    Returns
    -------
    Backtest
        With the tables ``scores`` and ``predictions``.

    Examples
    --------
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.model_selection import backtest
    >>> models = {"skfilm": make_box_office_regressor()}
    >>> result = backtest(models, make_films(300), cv=1)
    >>> pooled = result.scores.xs("all", level="period")
    >>> pooled["log_error"].sort_values().index.tolist()
    ['skfilm', 'budget alone', 'recent median']
    """
    films = as_frame(films)
    if y is None and "revenue" not in films:
        raise ValueError("The table has no 'revenue' column. Pass the revenue as y.")
    revenue = check_revenue(films["revenue"] if y is None else y)
    check_consistent_length(films, revenue)
    amounts = (
        None
        if amount is None
        else np.broadcast_to(as_numbers(pd.Series(amount)), len(films))
    )
    named = _by_name(models)
    if baselines:
        named |= {
            name: model
            for name, model in baselines_for(films).items()
            if name not in named
        }
    folds = list(
        (TemporalSplit(cv) if isinstance(cv, int) else cv).split(films, revenue)
    )

    periods = _period_names(films, [test for _, test in folds])
    # A model of the user's own making might not drop what is known only afterwards.
    known = films.drop(columns=list(RESULT_COLUMNS), errors="ignore")
    slates = [as_slate(known.iloc[test]) for _, test in folds]

    jobs = [
        delayed(_forecast_period)(
            {"model": name, "period": period},
            clone(model),
            known,
            slate,
            revenue,
            fold,
            n_classes,
            amounts,
        )
        for name, model in named.items()
        for period, fold, slate in zip(periods, folds, slates, strict=True)
    ]
    results = Parallel(n_jobs=n_jobs, return_as="generator")(jobs)
    predictions = pd.concat(tqdm(results, "Backtest", len(jobs), disable=not verbose))
    scores = {
        (name, period): _scores(rows)
        for name, of_model in predictions.groupby("model", sort=False)
        for period, rows in [*of_model.groupby("period", sort=False), ("all", of_model)]
    }
    table = pd.DataFrame.from_dict(scores, orient="index").rename_axis(
        ["model", "period"]
    )
    return Backtest(table, predictions)


def _by_name(models: Any) -> dict[str, Any]:
    if isinstance(models, list | tuple):
        return {f"model {n}": model for n, model in enumerate(models, start=1)}
    return dict(models) if isinstance(models, Mapping) else {"model": models}


def _period_names(films: pd.DataFrame, tests: list[NDArray[np.intp]]) -> list[str]:
    """Name periods by their years or, if two would then be alike, more finely."""
    first, last = (days.astype("timedelta64[D]") for days in release_span(films))
    spans = np.datetime64("1970-01-01") + np.array(
        [(np.fmin.reduce(first[rows]), np.fmax.reduce(last[rows])) for rows in tests]
    )
    for unit, joint in (("Y", "-"), ("D", " to ")):
        ends = spans.astype(f"datetime64[{unit}]").astype(str)
        names = [joint.join(dict.fromkeys(pair)) for pair in ends]
        if len(set(names)) == len(names) and not np.isnat(spans).any():
            return names
    return [f"fold {number}" for number in range(1, len(tests) + 1)]


def _forecast_period(
    labels: dict[str, str],
    model: Any,
    films: pd.DataFrame,
    slate: pd.DataFrame,
    revenue: NDArray[np.float64],
    fold: tuple[NDArray[np.intp], NDArray[np.intp]],
    n_classes: int,
    amounts: NDArray[np.float64] | None,
) -> pd.DataFrame:
    train, test = fold
    later, amounts = films.iloc[test], None if amounts is None else amounts[test]
    classes = RevenueDiscretizer(n_classes).fit(revenue[train])
    y = classes.transform(revenue[train]) if is_classifier(model) else revenue[train]
    # Each period brings newcomers, who are no misspelling.
    with warnings.catch_warnings(action="ignore", category=NameWarning):
        model.fit(films.iloc[train], y)
        listed = _forecasts(model, later, classes, amounts)
        on_slate = {}
        with suppress(ValueError, TypeError):  # How scikit-learn's steps refuse blanks.
            on_slate = _forecasts(model, slate, classes, amounts)
    columns = {
        **labels,
        "row": test,
        "year": release_year(later),
        "actual": revenue[test],
        "actual_class": classes.transform(revenue[test]),
        **listed,
        **{f"slate_{name}": values for name, values in on_slate.items()},
    }
    return pd.DataFrame(columns, index=later.index)


def _forecasts(
    model: Any, films: pd.DataFrame, classes: RevenueDiscretizer, amounts: Any
) -> dict[str, Any]:
    if is_classifier(model):
        likeliest = model.predict(films)
        return {
            "forecast": classes.inverse_transform(likeliest),
            "forecast_class": likeliest,
        }
    if hasattr(last_step(model), "predict_distribution"):
        prepare, last = unwrap(model, needs="predict_distribution", source="skfilm")
        distribution = last.predict_distribution(prepare(films))
        quantiles = distribution.quantiles(list(_LEVELS.values()))
        columns = dict(zip(_LEVELS, quantiles.T, strict=True))
        if amounts is not None:
            columns["chance"] = distribution.chance_above(amounts)
    else:
        forecast = np.ravel(model.predict(films))
        # A plain linear model can forecast less than nothing, which has no logarithm.
        columns = {"forecast": np.where(forecast <= 0, 1, forecast)}
    return {**columns, "forecast_class": classes.transform(columns["forecast"])}


def _scores(rows: pd.DataFrame) -> dict[str, float]:
    return {
        "n_films": len(rows),
        "log_error": _log_error(rows, "forecast"),
        "accuracy": (rows["actual_class"] == rows["forecast_class"]).mean(),
        "one_away": one_away_accuracy(rows["actual_class"], rows["forecast_class"]),
        "coverage": _coverage(rows, "low", "high"),
        "slate_log_error": _log_error(rows, "slate_forecast"),
        "slate_coverage": _coverage(rows, "slate_low", "slate_high"),
    }


def _log_error(rows: pd.DataFrame, forecast: str) -> float:
    if not _is_filled(rows, forecast):
        return np.nan
    return log_error(rows["actual"], rows[forecast])


def _coverage(rows: pd.DataFrame, low: str, high: str) -> float:
    if not _is_filled(rows, low):
        return np.nan
    return rows["actual"].between(rows[low], rows[high]).mean()


def _is_filled(rows: pd.DataFrame, column: str) -> bool:
    return column in rows and rows[column].notna().all()
