"""The compiled inner loops of skip-gram."""

from typing import NamedTuple

import numpy as np

from skfilm.graph._kernels import (
    arithmetic_kernel,
    kernel,
    prefetch_row,
    random_bits,
    uniform,
)
from skfilm.graph._steps import END

# In a pool of 16, a negative meets one stretch of one walk again and again, and learns
# to avoid just that. Cora lost over a point of accuracy.
POOL_SIZE = 512
MAX_LOGIT_CHANGE = np.float32(4)
MAX_LOGIT, STEPS_PER_LOGIT = np.float32(8), np.float32(64)
SIGMOID = 1 / (1 + np.exp(-np.linspace(-8, 8, 2 * 8 * 64 + 1, dtype=np.float32)))


class Model(NamedTuple):
    """A row for each node, in each array."""

    vectors: np.ndarray
    contexts: np.ndarray
    groups: np.ndarray
    keep_chances: np.ndarray
    window: int


class Noise(NamedTuple):
    """A group's nodes, each repeated by its share of the noise, in random order."""

    group: int
    nodes: np.ndarray
    n_shared: int
    weight_per_pair: float


@kernel
def train_on_walks(
    model: Model,
    walks: np.ndarray,
    seeds: np.ndarray,
    rates: np.ndarray,
    group: int,
    noise: Noise,
    old_vector: np.ndarray,
) -> None:
    """Train on the pairs of a centre in `group` and a context in `noise.group`.

    `old_vector` is working space, aligned like a row of the model.
    """
    length, window = walks.shape[1], model.window
    nodes = np.empty(length, dtype=np.uint32)
    centre_positions = np.empty(length, dtype=np.int64)
    contexts = np.empty(length, dtype=np.uint32)
    n_contexts_before = np.zeros(length + 1, dtype=np.int64)
    targets = np.empty(2 * window + noise.n_shared, dtype=np.uint32)
    steps = np.empty(len(targets), dtype=np.float32)

    last_pool = len(noise.nodes) - POOL_SIZE - noise.n_shared - 1
    pool = int(uniform(random_bits(seeds[0], -1), group) * last_pool)

    for walk in range(len(walks)):
        seed = seeds[walk]
        n_nodes = n_centres = n_contexts = n_prefetched = 0
        for step in range(length):
            node = walks[walk, step]
            if node == END:
                break
            if uniform(seed, step) < model.keep_chances[node]:
                # Written always and counted sometimes, as a branch would mispredict.
                nodes[n_nodes] = contexts[n_contexts] = node
                centre_positions[n_centres] = n_nodes
                n_centres += model.groups[node] == group
                n_contexts += model.groups[node] == noise.group
                n_nodes += 1
                n_contexts_before[n_nodes] = n_contexts

        for centre in range(n_centres):
            position = centre_positions[centre]
            reach = 1 + int(uniform(seed, length + position) * window)
            first, stop = max(0, position - reach), min(n_nodes, position + reach + 1)
            n_positives = np.int64(0)
            for start, end in (first, position), (position + 1, stop):
                for context in range(n_contexts_before[start], n_contexts_before[end]):
                    targets[n_positives] = contexts[context]
                    n_positives += 1

            pool = pool + 1 if pool < last_pool else 0
            drawn = pool + int(uniform(seed, 2 * length + position) * POOL_SIZE)
            for negative in range(noise.n_shared):
                targets[n_positives + negative] = noise.nodes[drawn + negative]
            n_pairs = _mean_reach(position, window)
            n_pairs += _mean_reach(n_nodes - 1 - position, window)

            # Fetch the next walk's rows meanwhile, or a large graph waits for each.
            prefetch_row(model.contexts, noise.nodes[pool + POOL_SIZE + noise.n_shared])
            while n_prefetched * n_centres < length * (centre + 1):
                upcoming = walks[min(walk + 1, len(walks) - 1), n_prefetched]
                n_prefetched += 1
                if model.groups[upcoming] == group:
                    prefetch_row(model.vectors, upcoming)
                if model.groups[upcoming] == noise.group:
                    prefetch_row(model.contexts, upcoming)

            _descend(
                model,
                nodes[position],
                targets,
                n_positives,
                n_positives + noise.n_shared,
                np.float32(rates[walk]),
                np.float32(rates[walk] * n_pairs * noise.weight_per_pair),
                steps,
                old_vector,
            )


@kernel
def _mean_reach(room: int, window: int) -> float:
    """Give the mean of min(reach, room), over reaches from 1 to `window`."""
    room = min(room, window)
    return room - room * (room - 1) / (2 * window)


@arithmetic_kernel
def _descend(
    model: Model,
    centre: int,
    targets: np.ndarray,
    n_positives: int,
    n_targets: int,
    positive_rate: np.float32,
    negative_rate: np.float32,
    steps: np.ndarray,
    old_vector: np.ndarray,
) -> None:
    """Draw `centre` to the first `n_positives` targets, and push it from the rest."""
    vectors, contexts = model.vectors, model.contexts
    # Unsigned, so that numba emits no test for negative indices.
    components = range(np.uint64(len(old_vector)))

    squared_norm = np.float32(0)
    for k in components:
        old_vector[k] = vectors[centre, k]
        squared_norm += old_vector[k] * old_vector[k]

    for target in range(n_targets):
        node, logit = targets[target], np.float32(0)
        for k in components:
            logit += old_vector[k] * contexts[node, k]
        steps[target] = logit

    total_step = np.float32(0)
    for target in range(n_targets):
        chance = _sigmoid(steps[target])
        if target < n_positives:
            steps[target] = positive_rate * (np.float32(1) - chance)
        else:
            steps[target] = -negative_rate * chance
        total_step += abs(steps[target])

    # Targets repeat on stars and small graphs, and their steps add up and overshoot.
    # This bounds how far they could move a logit if all were one node.
    damping = MAX_LOGIT_CHANGE / max(MAX_LOGIT_CHANGE, total_step * squared_norm)

    for target in range(n_targets):
        node, step = targets[target], steps[target] * damping
        for k in components:
            context = contexts[node, k]
            vectors[centre, k] += step * context
            contexts[node, k] = context + step * old_vector[k]


@kernel
def _sigmoid(logit: np.float32) -> np.float32:
    # A NaN fails the first test, so it could never index outside the table.
    logit = min(logit, MAX_LOGIT) if logit > -MAX_LOGIT else -MAX_LOGIT
    return SIGMOID[np.uint32((logit + MAX_LOGIT) * STEPS_PER_LOGIT + np.float32(0.5))]
