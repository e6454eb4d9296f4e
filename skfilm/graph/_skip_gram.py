"""Skip-gram with negative sampling, on walks.

The objective is word2vec's: windows of random reach, thinning of frequent nodes, noise
in proportion to visits ** 0.75, and a learning rate that falls in a straight line.

For speed, the pairs of one position share their negatives, each weighted to stand for
several. They come from a pool that is small enough to stay in the cache, and that
gains a new node at every position.

For repeatability, nodes are dealt into one group a thread. At any time a thread updates
the vectors of one group and the context vectors of one group, and no other thread
touches either. So there are no races, locks or copies, and timing changes nothing.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from skfilm.graph._descent import POOL_SIZE, Model, Noise, train_on_walks

CACHE_LINE = 16  # in float32 values
THINNING_THRESHOLD = 1e-3
# Heavier negatives are fewer, but noisier: at 7 BlogCatalog loses a point of F1.
NEGATIVE_WEIGHT = 3.5
# Each thread reads every walk once a group, so many small groups gain nothing.
MAX_GROUPS, MIN_GROUP_SIZE = 8, 256


def train_skip_gram(
    batches: Iterable[np.ndarray],
    visits: np.ndarray,
    *,
    total_walks: int,
    n_components: int,
    window: int,
    n_negatives: int,
    learning_rate: float,
    n_threads: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Learn a vector for each node from batches of walks; zeros where `visits` is 0."""
    most_groups = max(1, int(np.count_nonzero(visits)) // MIN_GROUP_SIZE)
    n_groups = min(n_threads, MAX_GROUPS, most_groups)
    model = _new_model(visits, n_components, window, n_groups, rng)
    noises = [
        _new_noise(visits, model.groups, group, window, n_negatives, rng)
        for group in range(n_groups)
    ]

    spare_rows = [_aligned_zeros(1, n_components)[0] for _ in range(n_groups)]

    n_done = 0
    with ThreadPoolExecutor(n_groups) as pool:
        for walks in batches:
            seeds = rng.integers(2**64, size=len(walks), dtype=np.uint64)
            progress = (n_done + np.arange(len(walks))) / total_walks
            batch = model, walks, seeds, learning_rate * (1 - progress)
            for shift in range(n_groups):
                jobs = [
                    pool.submit(
                        train_on_walks, *batch, group, noises[group - shift], row
                    )
                    for group, row in enumerate(spare_rows)
                ]
                for job in jobs:
                    job.result()
            n_done += len(walks)

    # The two tables hold the same structure with different noise, so their mean is
    # better than either.
    vectors = model.vectors[:, :n_components]
    vectors += model.contexts[:, :n_components]
    vectors /= 2
    return np.ascontiguousarray(vectors)


def _new_model(
    visits: np.ndarray,
    n_components: int,
    window: int,
    n_groups: int,
    rng: np.random.Generator,
) -> Model:
    vectors = _aligned_zeros(len(visits), n_components)
    rng.random(out=vectors, dtype=np.float32)
    vectors -= 0.5
    vectors *= 2 / n_components
    vectors[:, n_components:] = vectors[visits == 0] = 0

    groups = np.empty(len(visits), dtype=np.uint8)
    groups[np.argsort(visits, kind="stable")] = np.arange(len(visits)) % n_groups

    # On a small graph every node passes the threshold, yet only hubs should be thinned.
    threshold = visits.sum() * max(THINNING_THRESHOLD, 1 / np.count_nonzero(visits))
    ratios = threshold / np.maximum(visits, 1)
    keep_chances = (np.sqrt(ratios) + ratios).astype(np.float32)
    contexts = _aligned_zeros(len(visits), n_components)
    return Model(vectors, contexts, groups, keep_chances, int(window))


def _aligned_zeros(n_rows: int, n_columns: int) -> np.ndarray:
    """Make rows of whole cache lines, which load fastest and no two threads share."""
    width = -(-n_columns // CACHE_LINE) * CACHE_LINE
    buffer = np.zeros(n_rows * width + CACHE_LINE, dtype=np.float32)
    start = -(buffer.ctypes.data // buffer.itemsize) % CACHE_LINE
    return buffer[start : start + n_rows * width].reshape(n_rows, width)


def _new_noise(
    visits: np.ndarray,
    groups: np.ndarray,
    group: int,
    window: int,
    n_negatives: int,
    rng: np.random.Generator,
) -> Noise:
    masses = visits**0.75
    shares = np.where(groups == group, masses / masses.sum(), 0)
    per_pair = n_negatives * shares.sum()
    # A position has window + 1 pairs on average.
    n_shared = max(2, round(per_pair * (window + 1) / NEGATIVE_WEIGHT))

    size = 8 * max(np.count_nonzero(shares), 2 * POOL_SIZE, n_shared)
    ends = np.rint(np.cumsum(shares) / shares.sum() * size).astype(np.intp)
    nodes = np.arange(len(visits), dtype=np.uint32).repeat(np.diff(ends, prepend=0))
    rng.shuffle(nodes)
    return Noise(group, nodes, n_shared, per_pair / n_shared)
