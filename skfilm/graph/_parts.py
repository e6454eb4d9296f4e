"""Sharing the nodes out between threads, so that no two ever hold one vector.

Each round's seed scatters the nodes over a square grid of cells. In each turn, lines
of one slope cut the grid into parts, one a thread. Of two threads' pairs, three in four
lie inside a part in some turn. One thread has one cell, and so all the pairs.
"""

import numpy as np

from skfilm.graph._kernels import kernel, random_bits, uniform
from skfilm.graph._steps import END

# Consecutive nodes that share a cell: a page of memory, at 128 dimensions. A processor
# reads ahead within a page, and would take rows from under the other thread.
ROWS_TOGETHER = 8


@kernel
def own_cells(n_parts: int, turn: int, part: int) -> np.ndarray:
    """Tell which cells make up a part in a turn."""
    is_own = np.empty(n_parts * n_parts, dtype=np.bool_)
    for cell in range(len(is_own)):
        is_own[cell] = (cell + turn * (cell // n_parts)) % n_parts == part
    return is_own


@kernel
def own_visits(
    walks: np.ndarray,
    keep_chances: np.ndarray,
    window: int,
    is_own: np.ndarray,
    seed: np.uint64,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Thin the walks, join them, and keep the visits to one part.

    Give each visit's node, cell and position, with a gap after each walk that no window
    spans; and the mean weight of the pairs that a visit starts, in any part.
    """
    nodes = np.empty(walks.size + 1, dtype=np.int32)
    cells, positions = np.empty_like(nodes), np.empty_like(nodes)
    n_own = n_kept = position = pair_weight = 0
    for walk in range(len(walks)):
        walk_seed, start = random_bits(seed, -1 - walk), position
        for step in range(walks.shape[1]):
            node = walks[walk, step]
            if node == END:
                break
            is_kept = uniform(walk_seed, step) < keep_chances[node]
            cell = _cell_of(node, len(is_own), seed)
            # Written always and counted sometimes, as a branch would mispredict.
            nodes[n_own], cells[n_own], positions[n_own] = node, cell, position
            n_own += is_kept & is_own[cell]
            position += is_kept
        length = position - start
        for distance in range(1, min(window + 1, length)):
            pair_weight += (length - distance) * (window + 1 - distance)
        n_kept += length
        position += window
    positions[n_own] = position
    n_pairs = pair_weight / window / max(n_kept, 1)
    return nodes[:n_own], cells[:n_own], positions[: n_own + 1], n_pairs


@kernel
def own_noise(
    noise: np.ndarray, start: float, n_tried: int, is_own: np.ndarray, seed: np.uint64
) -> np.ndarray:
    """Give a part's nodes among `n_tried` from a share `start` of `noise` on."""
    found, n_found = np.empty(n_tried, dtype=np.int32), 0
    place = int(start * len(noise))
    for _ in range(n_tried):
        place = place + 1 if place + 1 < len(noise) else 0
        found[n_found] = noise[place]
        n_found += is_own[_cell_of(noise[place], len(is_own), seed)]
    return found[:n_found]


@kernel
def _cell_of(node: int, n_cells: int, seed: np.uint64) -> np.int64:
    bits = random_bits(seed, node // ROWS_TOGETHER)
    return np.int64(bits >> np.uint64(32)) * n_cells >> 32
