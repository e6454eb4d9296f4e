"""Shapley values from a few coalitions, by Kernel SHAP (Lundberg and Lee, 2017).

The shap package's estimate is as accurate, but it draws from numpy's global generator
and calls the model for each film in turn.
"""

from functools import cache
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray


@cache
def coalitions(n_players: int, n_wanted: int) -> NDArray[np.bool_]:
    """Return about so many sets of players, or all: first none, and then everyone.

    Each set comes with its complement, which makes the estimate exact where no more
    than two players interact.
    """
    rng = np.random.default_rng(0)
    sets: list[tuple[int, ...]] = []
    sizes = range(1, n_players // 2 + 1)
    for size in sizes:
        # Sets of half the players are each other's complements: take those with 0.
        is_half = 2 * size == n_players
        n_all = comb(n_players, size) // (1 + is_half)
        share = (n_wanted // 2 - len(sets)) // (len(sizes) - size + 1)
        if 2**n_players <= n_wanted or n_all <= max(share, n_players):
            sets += list(combinations(range(n_players), size))[:n_all]
            continue
        drawn: set[tuple[int, ...]] = set()
        while len(drawn) < share:
            members = sorted(rng.permutation(n_players)[:size].tolist())
            if not is_half or members[0] == 0:
                drawn.add(tuple(members))
        sets += sorted(drawn)
    masks = np.zeros((len(sets), n_players), dtype=bool)
    for mask, chosen in zip(masks, sets, strict=True):
        mask[list(chosen)] = True
    nobody = np.zeros((1, n_players), dtype=bool)
    return np.vstack([nobody, ~nobody, masks, ~masks])


def shapley_values(
    masks: NDArray[np.bool_], worths: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Return each player's share of the gain from nobody to everyone."""
    n_players = masks.shape[1]
    gain, shares = worths[1] - worths[0], np.zeros(n_players)
    inner, gains = masks[2:], worths[2:] - worths[0]
    sizes = inner.sum(axis=1)
    weights = 1 / (sizes * (n_players - sizes) * np.bincount(sizes)[sizes])

    matters = np.ones(n_players, dtype=bool)
    if len(masks) < 2**n_players:
        # Sampling would lend noise to a player who adds nothing, first or last.
        first = np.abs(gains[sizes == 1]) @ inner[sizes == 1]
        is_last = sizes == n_players - 1
        last = np.abs(gain - gains[is_last]) @ ~inner[is_last]
        matters = (first + last > 1e-12) | ((first + last).max() <= 1e-12)
    if not matters.any():
        return shares
    # Centring each set makes the shares sum to the gain.
    present = inner[:, matters].mean(axis=1)
    scale = np.sqrt(weights)
    departures = np.linalg.lstsq(
        (inner[:, matters] - present[:, None]) * scale[:, None],
        (gains - gain * present) * scale,
        rcond=1e-9,
    )[0]
    shares[matters] = departures + gain / matters.sum()
    return shares
