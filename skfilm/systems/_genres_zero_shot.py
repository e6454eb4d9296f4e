"""Genres from a synopsis, with no training data."""

import os
from collections.abc import Iterable
from typing import Any

from skfilm.compose._zero_shot_genres import MULTILINGUAL, ZeroShotGenreClassifier
from skfilm.text._sentence import SentenceEncoder


def load_genre_classifier(
    labels: Iterable[str] | None = None,
    *,
    model: str | os.PathLike[str] = MULTILINGUAL,
    memory: Any = None,
    verbose: bool = False,
) -> ZeroShotGenreClassifier:
    """Load a classifier of synopses by genre that needs no training data.

    It reads English, Spanish, Chinese and many other languages. It needs the
    ``pretrained`` extra, and downloads its model (480 MB) the first time.

    Parameters
    ----------
    labels : list of str or dict, optional
        Any names, or a dict from each name to one or several descriptions. By default,
        IMDb's 21 genres. One of those, named in English, Spanish or Chinese, keeps its
        usual share of films.
    model : str or path, default=the multilingual MiniLM
        As for :class:`SentenceEncoder`. For English alone,
        ``"sentence-transformers/all-MiniLM-L6-v2"`` (90 MB) is as good, and quicker.
    memory : str, path or joblib.Memory, optional
        A folder in which to keep the vectors, for other processes and later runs.
    verbose : bool, default=False
        Whether to show progress bars. A download always shows its own.

    Returns
    -------
    ZeroShotGenreClassifier
        Fitted. ``predict`` gives an indicator matrix, in the order of ``classes_``.

    Examples
    --------
    >>> from skfilm import load_genre_classifier
    >>> model = load_genre_classifier(["Comedy", "Horror"])  # doctest: +SKIP
    >>> model.predict(["Un demonio posee a una niña."])  # doctest: +SKIP
    array([[0, 1]])
    """
    encoder = SentenceEncoder(model, memory=memory, verbose=verbose)
    return ZeroShotGenreClassifier(labels, text_encoder=encoder).fit()
