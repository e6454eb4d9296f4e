"""Skip-gram with negative sampling, on walks.

As in Grover and Leskovec's objective, a node has one vector, so a pair is trained once
and moves both its ends. The rest is word2vec's: nearer pairs weigh more, frequent nodes
are thinned out, noise is in proportion to visits ** 0.75, and the learning rate falls
in a straight line.

For speed, the pairs of one position share a few negatives, each weighted to stand for
several. A control variate offsets the noise that this adds: a negative pushes only by
its chance's excess over the mean chance, and the mean negative pushes by the rest.

For repeatability, each thread trains the pairs inside its own part of the nodes. So
there are no races, locks or copies, and timing changes nothing.
"""

import math
from collections.abc import Iterable
from concurrent.futures import Executor
from functools import partial

import numpy as np

from skfilm.graph._descent import POOL_SIZE, Model, train_part
from skfilm.graph._parts import ROWS_TOGETHER
from skfilm.graph._simd import new_table

THINNING_THRESHOLD, NOISE_POWER = 1e-3, 0.75  # word2vec's
# Heavier negatives are fewer, but noisier: at 7 BlogCatalog loses 0.7 of a point of F1.
NEGATIVE_WEIGHT = 4.5
# The running means span 100 negatives. With 500, BlogCatalog scores the same.
SMOOTHING = 0.01
# Each thread reads every walk in every turn, so many small parts gain nothing.
MAX_PARTS, MIN_PART_SIZE = 4, 256
# So that two nodes that never meet in one round do in others.
MIN_ROUNDS = 16


def train_skip_gram(
    batches: Iterable[np.ndarray],
    visits: np.ndarray,
    *,
    total_walks: int,
    n_components: int,
    window: int,
    n_negatives: int,
    learning_rate: float,
    threads: Executor,
    n_threads: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Learn a vector for each node from batches of walks; zeros where `visits` is 0."""
    n_nodes = int(np.count_nonzero(visits))
    n_parts = max(1, min(n_threads, MAX_PARTS, n_nodes // MIN_PART_SIZE))
    # A position has (window + 1) / 2 pairs, by weight, and comes up once a turn.
    n_shared = n_negatives * (window + 1) / 2 / NEGATIVE_WEIGHT / n_parts
    tables = threads.submit(_sampling_tables, visits, int(rng.integers(2**63)))
    vectors = _random_vectors(visits, n_components, n_parts, threads, rng)
    keep_chances, noise, noise_ratios = tables.result()
    model = Model(
        vectors=vectors,
        mean_chances=np.zeros(n_parts, dtype=np.float32),
        keep_chances=keep_chances,
        noise=noise,
        noise_ratios=noise_ratios,
        window=int(window),
        n_parts=int(n_parts),
        n_shared=max(2, round(n_shared)),
        n_negatives=int(n_negatives),
        # The best logit is a pair's mutual information less this logarithm. Two tables
        # could learn such a negative constant, but one can't.
        bias=np.float32(-math.log(n_negatives)),
        # A running mean must keep up with the vectors, which change faster if few.
        smoothing=np.float32(max(SMOOTHING, 1 / n_nodes)),
    )

    n_done = 0
    for batch in batches:
        n_rounds = (
            math.ceil(MIN_ROUNDS * len(batch) / total_walks) if n_parts > 1 else 1
        )
        for walks in np.array_split(batch, n_rounds):
            rate = learning_rate * (1 - n_done / total_walks)
            rates = rate, rate - learning_rate * len(walks) / total_walks
            seed = rng.integers(2**64, dtype=np.uint64)
            for turn in range(n_parts):
                train = partial(train_part, model, walks, rates, seed, turn)
                list(threads.map(train, range(n_parts)))
            n_done += len(walks)
    return _centered(vectors[: len(visits), :n_components], visits > 0, threads)


def _random_vectors(
    visits: np.ndarray,
    n_components: int,
    n_parts: int,
    threads: Executor,
    rng: np.random.Generator,
) -> np.ndarray:
    def fill(rows: np.ndarray, seed: int) -> None:
        np.random.default_rng(seed).random(out=rows, dtype=np.float32)
        rows -= 0.5
        rows *= 2 / n_components
        rows[:, n_components:] = 0

    vectors = new_table(len(visits) + n_parts * ROWS_TOGETHER, n_components)
    sections = np.array_split(vectors[: len(visits)], MAX_PARTS)
    list(threads.map(fill, sections, rng.integers(2**63, size=len(sections))))
    vectors[np.flatnonzero(visits == 0)] = 0
    return vectors


def _centered(
    vectors: np.ndarray, is_used: np.ndarray, threads: Executor
) -> np.ndarray:
    """Take out the mean vector, which would raise every cosine."""
    sections = np.array_split(vectors, MAX_PARTS)
    mean = sum(threads.map(partial(np.sum, axis=0), sections)) / float(is_used.sum())
    list(threads.map(lambda rows: np.subtract(rows, mean, out=rows), sections))
    vectors[~is_used] = 0
    return np.ascontiguousarray(vectors)


def _sampling_tables(
    visits: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a `Model`'s `keep_chances`, `noise` and `noise_ratios`."""
    # On a small graph every node passes the threshold, yet only hubs should be thinned.
    threshold = visits.sum() * max(THINNING_THRESHOLD, 1 / np.count_nonzero(visits))
    ratios = threshold / np.maximum(visits, 1)
    keep_chances = np.minimum(np.sqrt(ratios) + ratios, 1)
    kept = np.maximum(visits, 1) * keep_chances

    shares = visits**NOISE_POWER
    shares /= shares.sum()
    size = 8 * max(len(visits), 2 * POOL_SIZE)  # so that rare nodes have a place
    ends = np.rint(np.cumsum(shares) * size).astype(np.intp)
    noise = np.arange(len(visits), dtype=np.int32).repeat(np.diff(ends, prepend=0))
    np.random.default_rng(seed).shuffle(noise)
    noise_ratios = shares * kept.sum() / kept
    return keep_chances.astype(np.float32), noise, noise_ratios.astype(np.float32)
