from sklearn.datasets import make_multilabel_classification
from sklearn.linear_model import LogisticRegression

import skfilm
from tests.common.cases import Case, films_and

films_and_genres = films_and(
    lambda films: skfilm.MultiLabelBinarizer().fit_transform(films["genres"])
)
synopses = films_and(None, ["synopsis"])


def numbers_and_genres(folder):
    return make_multilabel_classification(60, random_state=0)


CASES = [
    Case(
        "GenreScores",
        lambda: skfilm.GenreScores(random_state=0),
        numbers_and_genres,
        1e-5,
    ),
    Case(
        "GenreBlender",
        lambda: skfilm.GenreBlender(max_steps=30, random_state=0),
        numbers_and_genres,
    ),
    Case("TermWeights", skfilm.TermWeights, synopses),
    Case("TextTopics", lambda: skfilm.TextTopics(4), synopses),
    Case(
        "MultiLabelThresholdClassifier",
        lambda: skfilm.MultiLabelThresholdClassifier(LogisticRegression()),
        numbers_and_genres,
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
