"""The known names that a misspelt one is nearest to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from rapidfuzz import fuzz, process, utils

# One slip in a word of four letters.
_LEAST_LIKENESS = 75
_NAMES_A_BATCH = 256


def nearest_names(
    names: Iterable[str], known: Sequence[str], k: int = 1
) -> dict[str, list[str]]:
    """Return up to k known names for each name: the nearest, and of those the first.

    The order of words doesn't count, and a name is nearest of all to one that has every
    word of it, as "Universal" is to "Universal Pictures".
    """
    names = list(names)
    if not names:
        return {}
    typed, listed = _sorted_words(names), _sorted_words(known)
    typed_words = set(" ".join(typed).split())
    holders = defaultdict(set)
    for position, name in enumerate(listed):
        for word in typed_words.intersection(name.split()):
            holders[word].add(position)

    nearest = {}
    for start in range(0, len(names), _NAMES_A_BATCH):
        batch = slice(start, start + _NAMES_A_BATCH)
        # rapidfuzz vectorises this scorer, and not those that compare sets of words.
        likeness = process.cdist(
            typed[batch],
            listed,
            scorer=fuzz.QRatio,
            score_cutoff=_LEAST_LIKENESS,
            dtype=np.uint8,
        )
        for name, words, scores in zip(
            names[batch], typed[batch], likeness, strict=True
        ):
            if words:
                longer = list(set.intersection(*(holders[w] for w in words.split())))
                scores[longer] = np.maximum(scores[longer], 99)
            near = np.flatnonzero(scores > 0)
            best = near[np.argsort(100 - scores[near], kind="stable")[:k]]
            nearest[name] = [known[position] for position in best]
    return nearest


def _sorted_words(names: Iterable[str]) -> list[str]:
    return [" ".join(sorted(utils.default_process(name).split())) for name in names]
