"""The emotion that a picture evokes."""

from typing import Any

from sklearn.pipeline import Pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

from skfilm.image._backbones import Backbone
from skfilm.image._embedder import ImageEmbedder
from skfilm.learners._kernel_ridge import KernelRidgeClassifier


def make_emotion_classifier(
    recipe: str = "default",
    *,
    backbone: "Backbone | None" = None,
    memory: Any = None,
    n_jobs: int | None = None,
    random_state: Any = 0,
    verbose: bool = False,
) -> Pipeline:
    """Make a classifier of pictures by the emotion that they evoke, or by any label.

    X is paths, PIL images or arrays, and y has one label for each. Both recipes need
    the ``pretrained`` extra, and download their backbone at the first ``fit``.

    Parameters
    ----------
    recipe : {"default", "paper"}, default="default"
        The default puts a kernel classifier on frozen DINOv2 vectors. ``"paper"``
        fine-tunes ResNet50 as published. Its learning rate was set for 292,099
        pictures: with a few thousand or fewer, raise ``model__learning_rate``.
    backbone : str, path or keras.Model, optional
        Another backbone, or a folder of weights, as for :class:`ImageFineTuner`.
    memory : str, path or joblib.Memory, optional
        A folder in which the default recipe keeps each picture's vector, for other
        processes and later runs.
    n_jobs : int, optional
        Not used: TensorFlow already runs on every core.
    random_state : int, RandomState or None, default=0
        Seeds the model.
    verbose : bool, default=False
        Whether to show progress bars.

    Returns
    -------
    Pipeline
        The default has the steps ``features``, ``scale``, ``normalize`` and ``model``;
        ``"paper"`` has only ``model``.

    Examples
    --------
    >>> from skfilm import make_emotion_classifier
    >>> from skfilm.datasets import make_pictures
    >>> pictures, emotions = make_pictures(32)
    >>> model = make_emotion_classifier(backbone="simple").fit(pictures, emotions)
    >>> model.predict_proba(pictures[:2]).shape
    (2, 8)
    """
    if recipe == "paper":
        # Imported here, as it loads TensorFlow.
        from skfilm.systems._emotion_paper import paper_steps

        return Pipeline(paper_steps(backbone, random_state, verbose))
    if recipe != "default":
        raise ValueError(f"recipe={recipe!r} is not known. Give 'default' or 'paper'.")
    embedder = ImageEmbedder(
        "dinov2" if backbone is None else backbone,
        style_blocks=3,
        second_view=True,
        memory=memory,
        verbose=verbose,
    )
    return Pipeline(
        [
            ("features", embedder),
            ("scale", StandardScaler()),
            ("normalize", Normalizer()),
            ("model", KernelRidgeClassifier(random_state=random_state)),
        ]
    )
