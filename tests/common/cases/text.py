import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from sklearn.datasets import make_multilabel_classification
from sklearn.linear_model import LogisticRegression

import skfilm
from tests.common.cases import Case, films_and
from tests.text.tiny_model import write_tiny_model

synopses = films_and(None, ["synopsis"])
films_and_genres = films_and(
    lambda films: skfilm.MultiLabelBinarizer().fit_transform(films["genres"])
)


@cache
def model_folder():
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    return str(write_tiny_model(Path(folder)))


CASES = [
    Case("TextCleaner", skfilm.TextCleaner, synopses),
    Case(
        "Word2VecMean",
        lambda: skfilm.Word2VecMean(8, weighting="idf", epochs=2, random_state=0),
        synopses,
    ),
    Case(
        "SentenceEncoder",
        lambda: skfilm.SentenceEncoder(model_folder()),
        synopses,
        1e-5,
    ),
    Case(
        "MultiLabelThresholdClassifier",
        lambda: skfilm.MultiLabelThresholdClassifier(LogisticRegression()),
        lambda folder: make_multilabel_classification(60, random_state=0),
    ),
    Case(
        "make_genre_classifier",
        lambda: skfilm.make_genre_classifier().set_params(
            model__estimator__max_steps=30
        ),
        films_and_genres,
        1e-5,
    ),
    Case(
        "make_genre_classifier-paper",
        lambda: skfilm.make_genre_classifier(recipe="paper").set_params(
            features__text__vectors__vector_size=8, model__estimator__epochs=2
        ),
        films_and_genres,
        1e-4,
    ),
]
