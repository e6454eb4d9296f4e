"""The known names that a misspelt one is nearest to."""

from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz, process, utils

_LEAST_LIKENESS = 75


def nearest_names(
    names: Iterable[str], known: Sequence[str], k: int = 1
) -> dict[str, list[str]]:
    """Return up to k known names for each name, the nearest first."""
    plain = [utils.default_process(name) for name in known]
    nearest = {}
    for name in names:
        # This scorer also finds whole words in a longer name: "Universal [Pictures]".
        matches = process.extract(
            utils.default_process(name),
            plain,
            scorer=fuzz.token_ratio,
            limit=k,
            score_cutoff=_LEAST_LIKENESS,
        )
        nearest[name] = [known[position] for _, _, position in matches]
    return nearest
