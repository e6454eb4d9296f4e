"""Shapley values from a few coalitions, by Kernel SHAP (Lundberg and Lee, 2017).

The shap package's estimate is no more accurate, draws from numpy's global generator,
and calls the model for each film in turn.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import circulant


@cache
def coalitions(n_players: int, n_wanted: int) -> NDArray[np.bool_]:
    """Return about so many sets of players, or all: first none, and then everyone.

    Each set comes with its complement, which makes the estimate exact where no more
    than two players interact, and with its rotations, so that all players come equally
    often.
    """
    players = np.arange(n_players)
    if 2**n_players <= max(n_wanted, 8):
        masks = (np.arange(1, 2**n_players - 1)[:, None] >> players & 1).astype(bool)
    else:
        rng = np.random.default_rng(0)
        n_more = max(n_wanted // (2 * n_players) - 1, 0)
        sizes = [1, *np.resize(np.arange(2, n_players // 2 + 1), n_more)]
        rings = [circulant(rng.permutation(players < size)) for size in sizes]
        masks = np.vstack([ring[:, rng.permutation(players)] for ring in rings])
        masks = np.unique(np.vstack([masks, ~masks]), axis=0)
    return np.vstack([players < 0, players >= 0, masks])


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
