"""The compiled inner loops of skip-gram, whose method `_skip_gram` describes."""

from typing import NamedTuple

import numpy as np

from skfilm.graph._kernels import kernel, random_bits, uniform
from skfilm.graph._parts import ROWS_TOGETHER, own_cells, own_noise, own_visits
from skfilm.graph._simd import (
    BLOCK,
    filled,
    load,
    multiply_add,
    prefetch,
    store,
    total,
)

# Negatives come from this many nodes at a time, whose rows stay in the cache. With 48,
# each meets one stretch of one walk again and again, and Cora loses a point.
POOL_SIZE = 512
# The draws before the pool gains a node. At 6, the film graph waits longer for memory.
DRAWS_PER_NODE = 12
# A sigmoid's slope is at most 1/4, so a larger move could overshoot.
MAX_LOGIT_CHANGE = np.float32(4)
# Like word2vec, look the sigmoid up. Its tails past 8 are under 0.0004.
MAX_LOGIT, STEPS_PER_LOGIT = np.float32(8), np.float32(64)
SIGMOID = 1 / (1 + np.exp(-np.linspace(-8, 8, 2 * 8 * 64 + 1, dtype=np.float32)))


class Model(NamedTuple):
    """What is learnt, and how."""

    vectors: np.ndarray  # a row a node, then the parts' running mean negatives, apart
    mean_chances: np.ndarray  # each part's running mean of its negatives' sigmoids
    keep_chances: np.ndarray  # of each node, when walks are thinned
    noise: np.ndarray  # nodes in random order, each repeated by its share of the noise
    noise_ratios: np.ndarray  # each node's share of the noise over its share of walks
    window: int
    n_parts: int
    n_shared: int  # the negatives drawn at a visit
    n_negatives: int  # the negatives that they stand for, for each pair
    bias: np.float32
    smoothing: np.float32  # the weight of the latest value in a running mean


@kernel
def train_part(
    model: Model,
    walks: np.ndarray,
    rates: tuple[float, float],
    seed: np.uint64,
    turn: int,
    part: int,
) -> None:
    """Train on the pairs of these walks that lie inside one part, in one turn.

    The learning rate goes from the first of `rates` to the second.
    """
    vectors, window, n_parts = model.vectors, model.window, model.n_parts
    n_shared, turn_seed = model.n_shared, random_bits(~seed, turn)
    is_own = own_cells(n_parts, turn, part)
    nodes, cells, positions, n_pairs = own_visits(
        walks, model.keep_chances, window, is_own, seed
    )
    n_tried = walks.size * n_shared // DRAWS_PER_NODE
    n_tried += 2 * n_parts * (POOL_SIZE + n_shared)
    noise = own_noise(model.noise, uniform(turn_seed, -1), n_tried, is_own, seed)
    n_pools = len(noise) - POOL_SIZE - n_shared
    if n_pools < 1:  # A few nodes of other parts hold nearly all the noise.
        return

    # Nodes of one cell share a part in every turn, but train only in the first.
    labels = cells if turn else nodes
    share_that_meet = 1 - (n_parts - 1) / n_parts**2
    positive_weight = 1 / window / share_that_meet
    negative_weight = n_pairs * model.n_negatives / n_parts / n_shared
    # The mean negative also pushes for the times that a node is itself a negative.
    mean_weights = negative_weight * n_shared * (1 + model.noise_ratios[nodes])

    targets = np.empty(window + n_shared + 1, dtype=np.intp)
    steps = np.empty(len(targets), dtype=np.float32)
    logits = np.empty_like(steps)
    mean_row = len(vectors) - 1 - part * ROWS_TOGETHER
    mean_chance = model.mean_chances[part]
    for visit in range(len(nodes)):
        rate = rates[0] + (rates[1] - rates[0]) * visit / len(nodes)
        pool = visit * n_shared // DRAWS_PER_NODE % n_pools
        # Fetch the rows that come next meanwhile, or a large graph waits for each.
        for column in range(0, vectors.shape[1], BLOCK):
            prefetch(vectors, nodes[min(visit + window + 4, len(nodes) - 1)], column)
            prefetch(vectors, noise[pool + POOL_SIZE + n_shared], column)

        n_positives, other, end = 0, visit + 1, positions[visit] + window + 1
        while positions[other] < end:
            targets[n_positives] = nodes[other]
            steps[n_positives] = rate * positive_weight * (end - positions[other])
            n_positives += labels[other] != labels[visit]
            other += 1
        drawn = pool + int(uniform(turn_seed, visit) * POOL_SIZE)
        for negative in range(n_shared):
            targets[n_positives + negative] = noise[drawn + negative]
            steps[n_positives + negative] = rate * negative_weight

        center, n_targets = nodes[visit], n_positives + n_shared
        mean_step = np.float32(-mean_chance * rate * mean_weights[visit])
        all_steps, chance = -mean_step, mean_chance
        for target in range(n_targets):  # Apart, so that the sums overlap in time.
            logits[target] = _dot(vectors, center, targets[target])
        for target in range(n_targets):
            chance = _sigmoid(logits[target] + model.bias)
            chance *= targets[target] != center
            goal = np.float32(1) if target < n_positives else mean_chance
            steps[target] *= goal - chance
            all_steps += abs(steps[target])

        # Targets repeat on stars and small graphs, and their steps add up and
        # overshoot. This bounds how far they could move a logit if all were one node,
        # and keeps their sum under 1.
        logit_change = all_steps * max(_dot(vectors, center, center), MAX_LOGIT_CHANGE)
        if logit_change > MAX_LOGIT_CHANGE:
            mean_step *= MAX_LOGIT_CHANGE / logit_change
            for target in range(n_targets):
                steps[target] *= MAX_LOGIT_CHANGE / logit_change

        for column in range(0, vectors.shape[1], BLOCK):
            old, mean = load(vectors, center, column), load(vectors, mean_row, column)
            new, block = multiply_add(filled(mean_step), mean, old), mean
            for target in range(n_targets):
                row, step = targets[target], filled(steps[target])
                block = load(vectors, row, column)
                new = multiply_add(step, block, new)
                store(vectors, row, column, multiply_add(step, old, block))
            store(vectors, center, column, new)

            # The last target is a negative, and each running mean takes it in.
            mean = multiply_add(filled(-model.smoothing), mean, mean)
            mean = multiply_add(filled(model.smoothing), block, mean)
            store(vectors, mean_row, column, mean)
        mean_chance += model.smoothing * (chance - mean_chance)
    model.mean_chances[part] = mean_chance


@kernel
def _dot(vectors: np.ndarray, first: int, second: int) -> np.float32:
    sums = filled(0)
    for column in range(0, vectors.shape[1], BLOCK):
        blocks = load(vectors, first, column), load(vectors, second, column)
        sums = multiply_add(*blocks, sums)
    return total(sums)


@kernel
def _sigmoid(logit: np.float32) -> np.float32:
    # A NaN fails the first test, so it could never index outside the table.
    logit = min(logit, MAX_LOGIT) if logit > -MAX_LOGIT else -MAX_LOGIT
    return SIGMOID[np.uint32((logit + MAX_LOGIT) * STEPS_PER_LOGIT + np.float32(0.5))]
