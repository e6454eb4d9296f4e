"""Random walks over a whole graph."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor

import numpy as np
from scipy import sparse

from skfilm.graph._kernels import kernel
from skfilm.graph._steps import END, Links, fill_walks

# About 25 ms of training, beside which handing it to the threads costs 2%.
STEPS_PER_BATCH = 2**16


class Walker:
    """Walks over a graph, made a batch at a time so that they are never all in memory.

    `adjacency` has sorted indices and positive weights.
    """

    def __init__(
        self,
        adjacency: sparse.csr_array,
        *,
        p: float,
        q: float,
        walk_length: int,
        seed: int,
    ) -> None:
        indptr = adjacency.indptr.astype(np.int64)
        indices = adjacency.indices.astype(np.int32, copy=False)
        self.links = Links(indptr, indices, _cumulative_shares(indptr, adjacency.data))
        self.n_nodes = adjacency.shape[0]
        has_links = np.diff(indptr) > 0
        has_links[indices] = True
        self.starts = np.flatnonzero(has_links)
        # Past these bounds no chance changes, and the arithmetic would overflow.
        self.biases = 1 / np.clip([float(p), float(q)], 1e-100, 1e100)
        self.walk_length = walk_length
        self.rng = np.random.default_rng(seed)

    def batches(
        self, n_walks: int, threads: Executor, n_threads: int
    ) -> Iterator[np.ndarray]:
        """Yield `n_walks` walks from each linked node, one a row. Each call goes on."""
        n_batches = -(-len(self.starts) // max(1, STEPS_PER_BATCH // self.walk_length))
        under_way: deque[Iterator[np.ndarray]] = deque()
        for _ in range(n_walks):
            for starts in np.array_split(self.rng.permutation(self.starts), n_batches):
                seeds = self.rng.integers(2**64, size=len(starts), dtype=np.uint64)
                shares = (np.array_split(each, n_threads) for each in (starts, seeds))
                under_way.append(threads.map(self._from, *shares))
                if len(under_way) > 1:  # One ahead, so that no thread waits for work.
                    yield np.concatenate(list(under_way.popleft()))
        if under_way:
            yield np.concatenate(list(under_way.popleft()))

    def count_visits(self, batches: Iterable[np.ndarray]) -> np.ndarray:
        """Count the times that these walks visit each node."""
        visits = np.zeros(self.n_nodes + 1, dtype=np.int64)  # END counts in the last
        for walks in batches:
            np.add.at(visits, walks.ravel(), 1)
        return visits[:END]

    def _from(self, starts: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        walks = np.full((len(starts), self.walk_length), END, dtype=np.int32)
        walks[:, 0] = starts
        fill_walks(self.links, walks, seeds, *self.biases)
        return walks


@kernel
def _cumulative_shares(indptr: np.ndarray, weights: np.ndarray) -> np.ndarray:
    cumulative = np.empty_like(weights)
    for node in range(len(indptr) - 1):
        links = range(indptr[node], indptr[node + 1])
        heaviest = total = 0.0
        for link in links:
            heaviest = max(heaviest, weights[link])
        for link in links:
            total += weights[link] / heaviest  # so that huge weights don't overflow
            cumulative[link] = total
        for link in links:
            cumulative[link] /= total
    return cumulative
