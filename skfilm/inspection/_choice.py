"""From a ranking to the list that was asked for: filters, variety and novelty."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.compose._ranking import Ranking, Rows
from skfilm.table._names import name_key, read_credits
from skfilm.table._spelling import nearest_names
from skfilm.table._time import listed_year
from skfilm.table._validation import as_amounts, as_column_names

# Variety and novelty choose among so many of the best films, so no pick is a poor one.
SHORTLIST = 300
# What a setting of 1 takes off a score, in the shortlist's standard deviations: for
# being the same as a higher pick, and for being the most famous. Chosen by
# reading MovieLens people's lists.
_COST_OF_SAMENESS, _COST_OF_FAME = 6.0, 10.0


def passes_filters(
    films: pd.DataFrame, years: Any, runtime: Any, genres: Any, exclude_genres: Any
) -> NDArray[np.bool_]:
    """Tell which films are known to be within the limits, and of the genres."""
    passes = np.ones(len(films), dtype=bool)
    if years is not None:
        _check_has(films, "years", "year", "release_date")
        passes &= _is_within(listed_year(films), years, "years")
    if runtime is not None:
        _check_has(films, "runtime", "runtime")
        passes &= _is_within(as_amounts(films["runtime"]), runtime, "runtime")
    wanted, unwanted = as_column_names(genres), as_column_names(exclude_genres)
    if wanted or unwanted:
        _check_has(films, "genres", "genres")
        credits = read_credits(films["genres"])
        has_wanted, has_unwanted = (_has_any(credits, g) for g in (wanted, unwanted))
        passes &= (has_wanted | (not wanted)) & ~has_unwanted
    return passes


def rerank(
    ranked: Rows, ranking: Ranking, k: int, variety: float, novelty: float
) -> Rows:
    """Return the first k films, after the best have been reordered as asked."""
    best = ranked[ranking.is_known[ranked]][:SHORTLIST]
    if len(best) < 2 or not (variety or novelty):
        return ranked[:k]
    worth = _standard(ranking.scores[best])
    if novelty:
        if np.isnan(ranking.fame).all():
            raise ValueError(
                "novelty needs the films' 'votes', to tell the famous ones."
            )
        # By rank, so that the most obscure film isn't first whatever its score.
        fame = pd.Series(ranking.fame[best]).rank(pct=True).fillna(0.5).to_numpy()
        worth -= novelty * _COST_OF_FAME * fame
    if variety:
        similarity = np.minimum(np.add(*ranking.similarity(best)), 1)
        order = _greedy_order(worth, variety * _COST_OF_SAMENESS * similarity)
    else:
        order = np.argsort(-worth, kind="stable")
    return np.r_[best[order], ranked[len(best) :]][:k]


def _greedy_order(worth: NDArray[Any], costs: NDArray[Any]) -> Rows:
    """Order by maximal marginal relevance: worth, less likeness to a higher film."""
    order, cost = np.empty(len(worth), np.intp), np.zeros(len(worth))
    for place in range(len(worth)):
        order[place] = pick = np.argmax(worth - cost)
        cost = np.maximum(cost, costs[:, pick])
        cost[pick] = np.inf
    return order


def _standard(values: NDArray[Any]) -> NDArray[Any]:
    return (values - values.mean()) / (values.std() or 1)


def _check_has(films: pd.DataFrame, option: str, *columns: str) -> None:
    if not set(columns) & set(films.columns):
        raise ValueError(
            f"To filter by {option}, the films need a {columns[0]!r} column. Join them "
            "to a catalogue that has one: read_films(path, catalogue=...)."
        )


def _is_within(values: NDArray[Any], limits: Any, option: str) -> NDArray[np.bool_]:
    if np.shape(limits) != (2,):
        raise ValueError(
            f"{option} is a pair of limits, such as ({limits!r}, None) for at least "
            f"that, or (None, {limits!r}) for at most."
        )
    lowest, highest = (np.nan if limit is None else limit for limit in limits)
    if lowest > highest:
        raise ValueError(
            f"{option}={limits!r} holds nothing. Put the lower limit first."
        )
    return ~(np.isnan(values) | (values < lowest) | (values > highest))


def _has_any(credits: Any, genres: list[str]) -> NDArray[np.bool_]:
    keys = [name_key(name) for name in credits.names]
    for genre, near in nearest_names(genres, credits.names).items():
        if name_key(genre) not in keys and credits.names:
            raise ValueError(
                f"No film has the genre {genre!r}. "
                + (
                    f"Did you mean {near[0]!r}?"
                    if near
                    else f"They have {sorted(credits.names)[:40]}."
                )
            )
    is_named = np.isin(keys, [name_key(genre) for genre in genres])
    return np.bincount(credits.rows, is_named[credits.codes], credits.n_films) > 0
