"""One HTML file that puts a slate before a committee."""

from collections.abc import Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_scalar

from skfilm._fitted import best_estimator, unwrap
from skfilm.inspection._check_films import check_films
from skfilm.inspection._comparables import comparables
from skfilm.inspection._explain import explain
from skfilm.inspection._forecasts import (
    already_warned,
    as_slate_table,
    check_regressor,
    columns_read,
    with_columns,
)
from skfilm.inspection._outcomes import N_DRAWS, SlateOutcomes
from skfilm.inspection._report_page import COVERAGE, render_page
from skfilm.inspection._terms import Terms, saw_budgets, usable_budgets
from skfilm.model_selection import _backtest
from skfilm.model_selection._split import TemporalSplit
from skfilm.table._time import release_year
from skfilm.table._validation import as_frame

_FILMS_A_PERIOD = 60


def write_report(
    model: Any,
    films: Any,
    path: str | Path,
    *,
    past: Any = None,
    backtest: _backtest.Backtest | None = None,
    title: str = "Slate forecast",
    unit: str = "",
    notes: str | Sequence[str] = (),
    max_films: int = 100,
    random_state: Any = 0,
    **terms: Any,
) -> dict[str, pd.DataFrame]:
    """Write a slate's forecasts, reasons and risks as one HTML file, in plain words.

    The file needs no network, runs no script, and prints well. It shows a profit for
    the films that have a budget, if the model learnt from budgets, and otherwise says
    why there is none.

    Parameters
    ----------
    model : estimator
        A fitted box-office regressor, any Pipeline that ends in ``RevenueRegressor``,
        or a search over one.
    films : DataFrame
        The slate.
    path : str or Path
        The file to write. Its name must end in ``.html``.
    past : DataFrame, default=None
        The table of past films to check for doubtful cells. By default, the training
        films as the model keeps them, in which spellings are already merged.
    backtest : Backtest, default=None
        The result of ``backtest``, with this model first. By default, the model is
        refitted for up to three periods of its training films, which takes most of the
        time.
    title : str, default="Slate forecast"
        The report's heading.
    unit : str, default=""
        What the amounts are in: a symbol such as ``"$"``, or a word.
    notes : str or sequence of str, default=()
        Assumptions of your own to list, such as where the table came from.
    max_films : int, default=100
        How many of the largest films get their reasons and comparables.
    random_state : int, RandomState or None, default=0
        Seeds the draws of the slate.
    **terms
        ``gross_share``, ``marketing``, ``stake`` and ``market_change``, as in
        `slate_outcomes`.

    Returns
    -------
    dict of DataFrame
        The report's tables: ``outcomes``, ``reasons``, ``comparables`` and
        ``doubtful_cells``. The first three are indexed by position in the slate.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.inspection import write_report
    >>> films = make_films(100)
    >>> model = make_box_office_regressor().fit(films[:98], films["revenue"][:98])
    >>> with TemporaryDirectory() as folder:
    ...     tables = write_report(model, films[98:], f"{folder}/slate.html", unit="$")
    >>> list(tables)
    ['outcomes', 'reasons', 'comparables', 'doubtful_cells']
    """
    path, deal = Path(path), Terms(**terms)
    if path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(
            f"The report is a web page, so {path.name!r} must end in .html."
        )
    check_scalar(max_films, "max_films", Integral, min_val=1)
    check_regressor(model)
    _, last = unwrap(model, needs="films_", source="make_box_office_regressor")
    training = last.films_.assign(revenue=last.outcomes_)
    slate = as_slate_table(films)
    doubts = {"slate": check_films(slate)}
    doubts["past"] = check_films(training if past is None else as_frame(past))
    if slate.columns.intersection(columns := columns_read(model, slate)).empty:
        raise ValueError(f"The slate has none of the columns {columns}. Rename yours.")
    slate = with_columns(slate, columns).reset_index(drop=True)

    with already_warned():  # The report lists them.
        is_costed = (
            saw_budgets(model, slate)
            and np.isfinite(usable_budgets(model, slate)).any()
        )
        outcomes = SlateOutcomes(model, slate, deal, profit=bool(is_costed))
        revenue, profit = outcomes.totals(N_DRAWS, random_state)
        table = outcomes.table(COVERAGE, revenue, profit)
        largest = slate.iloc[table["forecast"][:-1].nlargest(max_films).index]
        tables = {
            "outcomes": table,
            "reasons": explain(model, largest),
            "comparables": comparables(model, largest),
            "doubtful_cells": pd.concat(
                [found.assign(table=name) for name, found in doubts.items()],
                ignore_index=True,
            ),
        }
        page = render_page(
            model=model,
            slate=slate,
            training=training,
            tables=tables,
            outcomes=outcomes,
            profits=profit,
            terms=deal,
            backtest=backtest or _run_backtest(model, training),
            title=title,
            unit=unit,
            notes=[notes] if isinstance(notes, str) else list(notes),
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(page.encode(errors="replace"))
    return tables


def _run_backtest(model: Any, training: pd.DataFrame) -> _backtest.Backtest | None:
    """Test the model on its own later films, if they are enough."""
    years = pd.Series(release_year(training))
    dated = training[years.notna().to_numpy()]
    n_periods = min(3, len(dated) // _FILMS_A_PERIOD - 1, years.nunique() - 1)
    if n_periods < 1:
        return None
    models = {"this model": best_estimator(model)}
    return _backtest.backtest(models, dated, cv=TemporalSplit(n_periods))
