import numpy as np
import pytest
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import FunctionTransformer, normalize

from skfilm import FewShotClassifier

NAMES = np.array(["awe", "dark fear", "joy", "rage"])
MEANINGS = dict(zip(NAMES, np.eye(4, 100), strict=True))


def read(texts):
    return np.array([MEANINGS[text.removeprefix("a photo of ")] for text in texts])


def model(**parameters):
    return FewShotClassifier(FunctionTransformer(read), **parameters)


def rows(n_each, seed=0, signal=0.015):
    """Unit vectors that lean a little towards their names, as SigLIP's do."""
    codes = np.arange(4 * n_each) % 4
    X = np.random.default_rng(seed).normal(0, 0.01, (len(codes), 100))
    X += signal * np.eye(4, 100)[codes]
    X[:, -1] = 1
    return normalize(X), NAMES[codes]


TEST = rows(500, seed=1)


def test_the_names_help_a_few_rows_and_are_enough_alone():
    unnamed = FewShotClassifier().fit(*rows(3)).score(*TEST)
    assert model().fit(*rows(3)).score(*TEST) > unnamed + 0.1
    assert model().fit(*rows(1)).score(*TEST) > 0.65
    assert model().fit_names(NAMES[::-1]).score(*TEST) > 0.65


def test_misleading_names_are_unlearnt():
    def shuffle(y):
        return np.roll(NAMES, 1)[np.searchsorted(NAMES, y)]

    X, y = rows(50)
    fitted = model().fit(X, shuffle(y))
    assert fitted.name_weight_ < 0.1
    assert fitted.score(TEST[0], shuffle(TEST[1])) > 0.4


@pytest.mark.parametrize("labels", [[3, 1, 4, 2], ["3", "1", "4", "2"], [True, False]])
def test_labels_with_no_meaning_are_never_read(labels):
    X = np.eye(len(labels), 100)
    fitted = model().fit(X, labels)
    assert fitted.predict(X).tolist() == labels
    assert fitted.name_weight_ == 0


@pytest.mark.parametrize("n_classes", [2, 4])
def test_cross_val_predict_hides_the_names_but_described_ones_are_found(n_classes):
    X, y = rows(20)
    X, y = X[np.isin(y, NAMES[:n_classes])], y[np.isin(y, NAMES[:n_classes])]
    described = model(descriptions={name: name for name in NAMES[::-1]})
    chances = cross_val_predict(described, X, y, cv=2, method="predict_proba")
    train, test = next(StratifiedKFold(2).split(X, y))
    expected = described.fit(X[train], y[train]).predict_proba(X[test])
    np.testing.assert_allclose(chances[test], expected, atol=0.02)


def test_rows_of_another_width_are_learnt_without_the_names():
    assert model().fit(np.eye(4), NAMES).predict(np.eye(4)).tolist() == list(NAMES)


@pytest.mark.parametrize("cv", [5, StratifiedKFold(3)])
@pytest.mark.parametrize("signal", [0.005, 0.025])
def test_confidence_follows_accuracy(signal, cv):
    fitted = model(cv=cv).fit(*rows(100, signal=signal))
    X, y = rows(500, seed=1, signal=signal)
    confidence = fitted.predict_proba(X).max(axis=1).mean()
    assert confidence == pytest.approx(fitted.score(X, y), abs=0.05)


def test_repeated_rows_do_not_make_it_too_sure():
    X, y = rows(10, signal=0.002)
    fitted = FewShotClassifier().fit(np.tile(X, (20, 1)), np.tile(y, 20))
    X, y = rows(500, seed=1, signal=0.002)
    assert log_loss(y, fitted.predict_proba(X)) < np.log(4) + 0.1


def test_a_class_of_zero_weight_is_absent():
    X, y = rows(5)
    weighted = model().fit(X, y, sample_weight=y != "joy")
    without = model().fit(X[y != "joy"], y[y != "joy"])
    np.testing.assert_allclose(
        weighted.predict_proba(X), without.predict_proba(X), atol=1e-4
    )


def test_names_may_be_described_and_have_underscores():
    fitted = model().fit_names({"1": "joy", "2": ["awe", "rage"], "dark_fear": None})
    assert fitted.predict(np.eye(4, 100)).tolist() == ["2", "dark_fear", "1", "2"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("joy", "is not a list"),
        ([], "is empty"),
        (["joy"], "two or more"),
        ([1, 2], "label 1 is not a word"),
        (["joy", " "], "is not a word"),
        (["joy", "Joy"], "are one label"),
    ],
)
def test_unusable_names(labels, message):
    with pytest.raises((TypeError, ValueError), match=message):
        model().fit_names(labels)
