"""Why a film is recommended, by the films that the person liked."""

from typing import Any

import numpy as np
import pandas as pd

from skfilm.compose._ranking import Ranking, Rows
from skfilm.table._cells import parse_lists
from skfilm.table._titles import plain_title

_N_RESEMBLED = 3
# A liked film is no lower than the person's usual, and in their scale's top quarter.
_LIKED_SHARE = 0.75
_N_LEADS = 4
# Two films whose audiences are less alike than this are not said to share one.
_LEAST_AUDIENCE = 0.1
_LINKS = {
    "collection": "From the same series as {title}",
    "directors": "Directed by {name}, like {title}",
    "writers": "Written by {name}, like {title}",
    "cast": "With {name}, like {title}",
}


def reasons(ranking: Ranking, picks: Rows) -> dict[str, Any]:
    """Return each pick's ``resembles`` and ``reason``."""
    resembles: list[list[str]] = [[] for _ in picks]
    lines = ["Widely liked"] * len(picks)
    liked = _liked(ranking.own_ratings)
    if len(liked) and len(picks):
        content, audience = ranking.resemblance(picks, liked)
        nearest = np.argsort(-content - audience, axis=1, kind="stable")[
            :, :_N_RESEMBLED
        ]
        titles = ranking.own_films["title"].to_numpy()[liked]
        films = _credits(ranking.films, picks)
        own = _credits(ranking.own_films, liked[nearest.ravel()])
        for row, near in enumerate(nearest):
            resembles[row] = titles[near].tolist()
            cited = dict(zip(near, own[row * len(near) :], strict=False))
            lines[row] = _line(films[row], cited, titles, audience[row])
    for row in np.flatnonzero(~ranking.is_known[picks]).tolist():
        resembles[row], lines[row] = [], "Only its title and year are known"
    return {
        "resembles": np.fromiter(resembles, dtype=object),
        "reason": pd.array(lines, dtype="str"),
    }


def _liked(ratings: Any) -> Rows:
    """Return the positions of the liked films, best first; with no ratings, of all."""
    if np.isnan(ratings).all():
        return np.arange(len(ratings))
    highest = np.nanmax(ratings)
    least = max(np.nanmean(ratings), np.nanmedian(ratings), _LIKED_SHARE * highest)
    liked = np.flatnonzero(ratings >= min(least, highest))
    return liked[np.argsort(-ratings[liked], kind="stable")]


def _credits(films: pd.DataFrame, rows: Rows) -> list[dict[str, list[str]]]:
    columns = {
        name: [names[:_N_LEADS] for names in parse_lists(films[name].iloc[rows])]
        for name in (*_LINKS, "genres")
        if name in films
    }
    return [{c: cells[row] for c, cells in columns.items()} for row in range(len(rows))]


def _line(
    film: dict[str, list[str]], cited: dict[int, Any], titles: Any, audience: Any
) -> str:
    def shared(column: str, at: int) -> list[str]:
        return [n for n in film.get(column, []) if n in cited[at].get(column, [])]

    said = {at: plain_title(str(titles[at])) for at in cited}
    for column, line in _LINKS.items():
        for at in cited:
            if names := shared(column, at):
                return line.format(name=names[0], title=said[at])
    closest = max(cited, key=lambda at: audience[at])
    if audience[closest] >= _LEAST_AUDIENCE:
        return f"Liked by people who liked {said[closest]}"
    closest = max(cited, key=lambda at: len(shared("genres", at)))
    # One shared genre is no reason, unless it is all that both films are.
    if (genres := shared("genres", closest)) and (
        len(genres) > 1 or cited[closest]["genres"] == film["genres"]
    ):
        return f"{' and '.join(genres[:2])}, like {said[closest]}"
    return f"Of the films that you liked, the nearest is {said[next(iter(cited))]}"
