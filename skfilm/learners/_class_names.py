"""What the names of classes say of their rows, as the coefficients of a classifier."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.base import clone
from sklearn.preprocessing import normalize

from skfilm._fitting import plain_output

# From cosines to logits. SigLIP was trained with 117; on the first fold's training
# pictures of the emotions benchmark, 95 makes confidence match accuracy.
_LOGIT_SCALE = 95


@plain_output
def read_prompts(text_encoder: Any, prompts: Sequence[list[str]]) -> np.ndarray:
    """Return each class's unit vector: its prompts' mean, or zeros if it has none."""
    texts = [text for own in prompts for text in own]
    vectors = np.asarray(clone(text_encoder).fit_transform(texts), dtype=float)
    sums = np.zeros((len(prompts), vectors.shape[1]))
    owners = np.repeat(np.arange(len(prompts)), [len(own) for own in prompts])
    np.add.at(sums, owners, vectors)
    return normalize(sums)


def as_coefficients(meanings: np.ndarray) -> np.ndarray:
    """Return the coefficients. A class with no meaning scores as the average one."""
    is_known = meanings.any(axis=1, keepdims=True)
    average = meanings.sum(axis=0) / max(is_known.sum(), 1)
    return _LOGIT_SCALE * (meanings - average) * is_known


def match_meanings(
    meanings: np.ndarray, X: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """Give each class the one of the meanings that best sets its rows apart."""
    (present,) = np.nonzero(targets.any(axis=0))
    centres = normalize(targets[:, present].T, "l1") @ X
    nearness = (centres - centres.mean(axis=0)) @ meanings.T
    classes, chosen = linear_sum_assignment(nearness, maximize=True)
    matched = np.zeros((targets.shape[1], X.shape[1]))
    matched[present[classes]] = meanings[chosen]
    return matched
