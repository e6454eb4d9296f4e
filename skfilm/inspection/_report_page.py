"""The report's tables, arranged for its template."""

from datetime import date
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from rapidfuzz import fuzz

from skfilm._fitted import steps_of
from skfilm.inspection._forecasts import Array, columns_read
from skfilm.inspection._names import unknown_names
from skfilm.inspection._outcomes import SlateOutcomes, profit_histogram
from skfilm.inspection._terms import Terms, saw_budgets
from skfilm.inspection._wording import (
    column_name,
    format_amount,
    format_cell,
    format_chance,
    is_filled,
    is_symbol,
    leading_reasons,
)
from skfilm.table._columns import FilmColumns
from skfilm.table._time import release_year
from skfilm.table._validation import as_amounts

COVERAGE = 0.8
_N_REASONS = 7
_DOUBTS_A_KIND = 5
# A typing slip leaves this much of a name; looser matches are only other people.
_LEAST_LIKENESS = 85
_MARKET_STEPS = (-0.2, 0.0, 0.2)


def render_page(
    *,
    model: Any,
    slate: pd.DataFrame,
    training: pd.DataFrame,
    tables: dict[str, pd.DataFrame],
    outcomes: SlateOutcomes,
    profits: Array,
    terms: Terms,
    unit: str,
    **context: Any,
) -> str:
    """Return the report. Whatever else the template needs is passed on to it."""
    symbol = unit if is_symbol(unit) else ""
    table = tables["outcomes"]
    total, films = table.iloc[-1], table[:-1].astype({"title": object})
    films["budget"] = as_amounts(slate["budget"]) if "budget" in slate else np.nan
    films["break_even"] = outcomes.break_evens
    ranked = films.sort_values("forecast", ascending=False, kind="stable")
    years = pd.Series(release_year(training)).dropna()
    gross_share, marketing, stake = terms.by_film(len(slate))

    doubts = tables["doubtful_cells"]
    is_among_first = doubts.groupby(["table", "check"]).cumcount() < _DOUBTS_A_KIND

    templates = Environment(
        loader=PackageLoader("skfilm.inspection"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "amount": partial(format_amount, unit=symbol),
        "cell": partial(format_cell, None),
        "chance": format_chance,
        "heading": column_name,
        "factor": lambda log_error: f"{np.exp(log_error):.1f}",
        "share": lambda share: f"{100 * share:.3g}%",
    }
    templates.tests["filled"] = is_filled
    templates.globals["log_scale"] = _LogScale
    return templates.get_template("report.html").render(
        today=date.today(),
        unit_word="" if symbol else unit,
        films=ranked.reset_index(names="row").to_dict("records"),
        total=total,
        has_profit=outcomes.has_profit,
        saw_budgets=saw_budgets(model, slate),
        unbudgeted=ranked["title"][ranked["budget"].isna()].tolist(),
        strays=ranked.query("budget > 0 and break_even.isna()")["title"].tolist(),
        histogram=_histogram(profits) if outcomes.has_profit else None,
        markets=_markets(profits, total["cost"]) if outcomes.has_profit else None,
        details=_details(model, slate, tables, symbol),
        n_doubts=len(doubts),
        doubts=doubts[(doubts["table"] == "slate") | is_among_first].to_dict("records"),
        n_training=len(training),
        years=years,
        n_years_ahead=pd.Series(release_year(slate)).max() - years.max(),
        swing=outcomes.revenues.swing,
        market_change=terms.market_change,
        gross_share=gross_share,
        marketing=marketing,
        stake=stake,
        multiple=(1 + marketing) / gross_share,
        **context,
    )


class _LogScale:
    """Place amounts along a bar, in per cent of its length."""

    def __init__(self, amounts: list[float]) -> None:
        logs = np.log(np.array(amounts, dtype=float))
        self._ends = np.nanmin(logs) - 0.1, np.nanmax(logs) + 0.1

    def __call__(self, amount: float) -> float:
        return round(float(np.interp(np.log(amount), self._ends, (0, 100))), 1)

    def ticks(self) -> Array:
        """Return up to four powers of ten, none at the very edge."""
        low, high = np.interp([0.06, 0.94], (0, 1), self._ends) / np.log(10)
        powers = np.arange(np.ceil(low), high)
        return 10 ** powers[:: 1 + (len(powers) - 1) // 4 or 1]


def _histogram(profits: Array) -> dict[str, Any]:
    edges, chances = profit_histogram(profits)
    return {
        "bars": zip(edges[:-1], 100 * chances / chances.max(), strict=True),
        "ends": edges[[0, -1]],
        "zero": -100 * edges[0] / np.ptp(edges),
    }


def _markets(profits: Array, cost: float) -> list[tuple[float, Any, Any]]:
    """Return the median profit and the chance of loss as the market turns."""
    scaled = {step: (profits + cost) * (1 + step) - cost for step in _MARKET_STEPS}
    return [(step, np.median(p), np.mean(p < 0)) for step, p in scaled.items()]


def _details(
    model: Any, slate: pd.DataFrame, tables: dict[str, pd.DataFrame], symbol: str
) -> dict[Any, dict[str, Any]]:
    """Return each explained film's reasons, comparables and names, by its row."""
    similar, read = tables["comparables"], columns_read(model, slate)
    gates = [step for step in steps_of(model) if isinstance(step, FilmColumns)]
    explained = slate.loc[tables["reasons"].index]
    unknown = unknown_names(model, explained, k=1) if gates else pd.DataFrame()
    details = {}
    for row, parts in tables["reasons"].iterrows():
        film = slate.loc[row]
        details[row] = {
            "baseline": parts["baseline"],
            "reasons": leading_reasons(parts, film, True, _N_REASONS, symbol),
            "comparables": similar[similar.index == row].to_dict("records"),
            "unknown": [
                {**new, "is_near": _is_near(new["name"], new["nearest"])}
                for new in unknown[unknown.index == row].to_dict("records")
            ],
            "matched": _matched_names(gates[0], slate.loc[[row]]) if gates else {},
            "undecided": [
                column
                for column in read
                if column not in ("year", "sequel", "collection")
                and not is_filled(film[column])
            ],
        }
    return details


def _is_near(name: str, nearest: list[str]) -> bool:
    return any(fuzz.ratio(name, known) >= _LEAST_LIKENESS for known in nearest)


def _matched_names(gate: FilmColumns, film: pd.DataFrame) -> dict[str, str]:
    return {
        typed: name
        for column, known in gate.known_names_.items()
        if column in film
        for typed, name in known.respell(film[column])[1].items()
    }
