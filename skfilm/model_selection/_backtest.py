"""Box-office forecasts as they would have been made, period by period."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier
from sklearn.utils import check_consistent_length
from sklearn.utils.parallel import Parallel, delayed
from tqdm.auto import tqdm

from skfilm._fitted import best_estimator, last_step
from skfilm.inspection._chance import chance_above
from skfilm.metrics._box_office import log_error, one_away_accuracy
from skfilm.model_selection._baselines import baselines_for
from skfilm.model_selection._split import TemporalSplit
from skfilm.table._schema import RESULT_COLUMNS
from skfilm.table._targets import check_revenue
from skfilm.table._time import release_year
from skfilm.table._validation import as_numbers
from skfilm.tabular._discretizer import RevenueDiscretizer

_RANGE = (0.1, 0.9)


@dataclass(frozen=True)
class Backtest:
    """The result of `backtest`.

    Attributes
    ----------
    scores : DataFrame
        One row for each model and period, and ``"all"`` for the periods pooled:
        ``n_films``, ``log_error``, ``accuracy`` and ``one_away`` on the classes, and
        the ``coverage`` of the 80% range, where a model has one.
    predictions : DataFrame
        One row for each model and test film, under the film's own index: ``model``,
        ``period``, ``row`` (its position), ``year``, ``actual``, ``forecast``,
        ``actual_class`` and ``forecast_class``. skfilm's regressors add ``low`` and
        ``high`` and, with ``amount``, ``chance``.
    """

    scores: pd.DataFrame
    predictions: pd.DataFrame


def backtest(
    models: Any,
    films: pd.DataFrame,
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

    jobs = [
        delayed(_forecast_period)(
            name, clone(model), films, revenue, fold, n_classes, amounts
        )
        for name, model in named.items()
        for fold in folds
    ]
    periods = Parallel(n_jobs=n_jobs, return_as="generator")(jobs)
    predictions = pd.concat(tqdm(periods, "Backtest", len(jobs), disable=not verbose))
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


def _forecast_period(
    name: str,
    model: Any,
    films: pd.DataFrame,
    revenue: NDArray[np.float64],
    fold: tuple[NDArray[np.intp], NDArray[np.intp]],
    n_classes: int,
    amounts: NDArray[np.float64] | None,
) -> pd.DataFrame:
    train, test = fold
    # A model of the user's own making might not drop what is known only afterwards.
    known = films.drop(columns=list(RESULT_COLUMNS), errors="ignore")
    earlier, later = known.iloc[train], known.iloc[test]
    classes = RevenueDiscretizer(n_classes).fit(revenue[train])
    if is_classifier(model):
        forecast_class = model.fit(earlier, classes.transform(revenue[train])).predict(
            later
        )
        forecast = classes.inverse_transform(forecast_class)
    else:
        # A plain linear model can forecast less than nothing, which has no logarithm.
        forecast = np.maximum(model.fit(earlier, revenue[train]).predict(later), 1)
        forecast_class = classes.transform(forecast)

    years = release_year(later)
    columns = {
        "model": name,
        "period": "-".join(
            dict.fromkeys(f"{year:.0f}" for year in (years.min(), years.max()))
        ),
        "row": test,
        "year": years,
        "actual": revenue[test],
        "forecast": forecast,
        "actual_class": classes.transform(revenue[test]),
        "forecast_class": forecast_class,
    }
    if hasattr(last_step(model), "predict_chance_above"):
        ranges = best_estimator(model).predict(later, quantiles=_RANGE)
        columns["low"], columns["high"] = ranges.T
        if amounts is not None:
            columns["chance"] = chance_above(model, later, amounts[test])
    return pd.DataFrame(columns, index=later.index)


def _scores(rows: pd.DataFrame) -> dict[str, float]:
    has_range = "low" in rows and rows["low"].notna().all()
    return {
        "n_films": len(rows),
        "log_error": log_error(rows["actual"], rows["forecast"]),
        "accuracy": (rows["actual_class"] == rows["forecast_class"]).mean(),
        "one_away": one_away_accuracy(rows["actual_class"], rows["forecast_class"]),
        "coverage": rows["actual"].between(rows["low"], rows["high"]).mean()
        if has_range
        else np.nan,
    }
