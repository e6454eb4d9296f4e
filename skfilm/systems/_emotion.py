"""The emotion that a picture evokes."""

import os
from collections.abc import Iterable
from typing import Any

from sklearn import config_context
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

from skfilm.image._embedder import ImageEmbedder
from skfilm.image._weights import Backbone, is_siglip
from skfilm.learners._few_shot import FewShotClassifier
from skfilm.learners._kernel_ridge import KernelRidgeClassifier
from skfilm.systems._emotion_prompts import EMOTIONS, TEMPLATES
from skfilm.text._prompts import as_label_texts
from skfilm.text._sentence import SentenceEncoder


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
        The default starts from what the labels mean to SigLIP, and learns from there,
        so five pictures a class are enough. ``"paper"`` fine-tunes ResNet50 as
        published.
    backbone : str, path or keras.Model, optional
        Another backbone, or a folder of weights, as for :class:`ImageEmbedder`. One
        that reads no text, such as ``"dinov2"``, gets a :class:`KernelRidgeClassifier`.
    memory : str, path or joblib.Memory, optional
        A folder in which the default recipe keeps each picture's vector, for other
        processes and later runs.
    n_jobs : int, optional
        Not used: the backbones already run on every core.
    random_state : int, RandomState or None, default=0
        Seeds the model.
    verbose : bool, default=False
        Whether to show progress bars. A download always shows its own.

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
    backbone = "siglip" if backbone is None else backbone
    features = ImageEmbedder(backbone, memory=memory, verbose=verbose)
    if is_siglip(backbone):
        # Scaling the columns would move the pictures away from the texts.
        scale = "passthrough"
        model = FewShotClassifier(
            SentenceEncoder(backbone, memory=memory),
            templates=TEMPLATES,
            descriptions=dict(EMOTIONS),
        )
    else:
        features.set_params(style_blocks=3, second_view=True)
        with config_context(enable_metadata_routing=True):
            scale = StandardScaler().set_fit_request(sample_weight=True)
        model = KernelRidgeClassifier(random_state=random_state)
    return Pipeline(
        [
            ("features", features),
            ("scale", scale),
            ("normalize", Normalizer()),
            ("model", model),
        ]
    )


def load_emotion_classifier(
    labels: Iterable[str] | None = None,
    *,
    backbone: str | os.PathLike[str] = "siglip",
    memory: Any = None,
    verbose: bool = False,
) -> Pipeline:
    """Load a classifier of pictures that needs no training data.

    It compares a picture with what the labels mean. It needs the ``pretrained`` extra,
    and downloads SigLIP (813 MB) the first time.

    Parameters
    ----------
    labels : list of str or dict, optional
        Two or more names in English, or a dict from each name to one or several
        descriptions. By default amusement, anger, awe, contentment, disgust,
        excitement, fear and sadness.
    backbone : str or path, default="siglip"
        A SigLIP model, by its folder or its name on huggingface.co.
    memory : str, path or joblib.Memory, optional
        A folder in which to keep the vectors, for other processes and later runs.
    verbose : bool, default=False
        Whether to show progress bars. A download always shows its own.

    Returns
    -------
    Pipeline
        That of :func:`make_emotion_classifier`, fitted. ``classes_`` holds the labels,
        sorted.

    Examples
    --------
    >>> from skfilm import load_emotion_classifier
    >>> load_emotion_classifier().predict(["graveyard.jpg"])  # doctest: +SKIP
    array(['sadness'], dtype='<U11')
    """
    if not is_siglip(backbone):
        raise ValueError(
            f"backbone={backbone!r} can't read labels. Give 'siglip', or a folder with "
            "a SigLIP model's config.json, model.safetensors and tokenizer files."
        )
    model = make_emotion_classifier(backbone=backbone, memory=memory, verbose=verbose)
    labels = as_label_texts(list(EMOTIONS) if labels is None else labels)
    model["features"].fit([None])
    names = model["model"].fit_names(labels)
    model["normalize"].fit(names.coef_)
    # The last steps know no columns by name, whatever the global setting for frames.
    return model.set_output(transform="default")
