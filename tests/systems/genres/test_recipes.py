import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.impute import SimpleImputer
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import skfilm
from skfilm import MultiLabelBinarizer, Word2VecMean, make_genre_classifier
from skfilm.datasets import make_films
from skfilm.model_selection import TemporalSplit

FILMS = make_films(500)
Y = MultiLabelBinarizer().fit_transform(FILMS["genres"])
TRAIN, TEST = FILMS[:400], FILMS[400:]


def quick(**options):
    return make_genre_classifier(**options).set_params(model__estimator__max_steps=150)


@pytest.fixture(scope="module")
def fitted():
    return quick().fit(TRAIN, Y[:400])


def test_learns_from_a_table_or_a_list(fitted):
    assert fitted.score(TEST, Y[400:]) > 0.8
    model = quick().fit(TRAIN["synopsis"].tolist(), Y[:400])
    assert model.score(TEST["synopsis"].tolist(), Y[400:]) > 0.8
    assert model.predict_proba(TEST).shape == Y[400:].shape


def test_never_reads_genres_or_results(fitted):
    hidden = ["genres", "revenue", "rating", "votes", "collection", "budget"]
    blind = quick().fit(TRAIN.drop(columns=hidden), Y[:400])
    expected = blind.predict_proba(TEST.drop(columns=hidden))
    np.testing.assert_array_equal(fitted.predict_proba(TEST), expected)


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("synopsis", ["他爱她", "警察追捕凶手"]),
        ("synopsis", ["Un corazón roto", "Un ladrón en fuga"]),
        ("title", ["Love Story", "Heist"]),
        ("directors", ["Director 1", "Director 2"]),
        ("cast", ["Actor 1", "Actor 2"]),
        ("countries", ["France", "Japan"]),
        ("year", [1950, 2010]),
        ("runtime", [80, 140]),
    ],
)
def test_each_column_is_enough_alone(column, values):
    films, y = pd.DataFrame({column: values * 20}), np.tile(np.eye(2), (20, 1))
    np.testing.assert_array_equal(quick().fit(films, y).predict(films), y)


def test_same_result_when_scikit_learn_is_set_to_give_frames(fitted):
    with sklearn.config_context(transform_output="pandas"):
        probabilities = quick().fit(TRAIN, Y[:400]).predict_proba(TEST)
    np.testing.assert_allclose(probabilities, fitted.predict_proba(TEST), atol=1e-3)


@pytest.mark.slow
def test_same_result_in_worker_processes(fitted):
    probabilities = quick(n_jobs=2).fit(TRAIN, Y[:400]).predict_proba(TEST)
    np.testing.assert_allclose(probabilities, fitted.predict_proba(TEST), atol=1e-3)


def test_every_film_gets_a_genre(fitted):
    blank = TEST.assign(synopsis=None, cast=None, runtime=np.nan)
    assert fitted.predict(blank).any(axis=1).all()


def test_tags_from_the_synopsis_when_the_columns_that_it_leant_on_are_blank():
    telling = TRAIN[["synopsis"]].assign(cast=TRAIN["genres"], studios=TRAIN["genres"])
    model = make_genre_classifier().fit(telling, Y[:400])
    assert model.score(TEST.assign(cast=None, studios=None), Y[400:]) > 0.8


def test_training_scores_are_out_of_fold():
    noise = np.random.default_rng(0).integers(2, size=(400, 3))
    scores = quick()[:-1].fit_transform(TRAIN[["cast"]], noise).to_numpy()
    assert abs(np.corrcoef(scores[:, 0], noise[:, 0])[0, 1]) < 0.2


@pytest.mark.parametrize("n_films", [3, 60])
def test_genres_with_one_film_or_none_keep_their_columns(n_films):
    y = np.column_stack([Y[:n_films], np.arange(n_films) == 0, np.zeros(n_films)])
    model = quick().fit(FILMS[:n_films].assign(title=None), y)
    probabilities = model.predict_proba(TEST)
    assert probabilities.shape == (100, y.shape[1])
    assert np.isfinite(probabilities).all()
    assert not model.predict(TEST)[:, -1].any()


@pytest.mark.parametrize(
    "encoder",
    [
        Word2VecMean(16, epochs=30, random_state=0),
        CountVectorizer(),
        HashingVectorizer(n_features=512),
    ],
)
def test_any_text_transformer_is_an_encoder(encoder):
    model = quick(text_encoder=encoder).set_params(features__text="drop")
    model.fit(TRAIN["synopsis"], Y[:400])
    assert model.score(TEST["synopsis"], Y[400:]) > 0.65


def test_search_under_temporal_folds(tmp_path):
    grid = {"model__threshold": [0.999, "tuned"]}
    search = GridSearchCV(
        quick(memory=str(tmp_path)), grid, cv=TemporalSplit(2), scoring="f1_macro"
    )
    search.fit(FILMS[["synopsis", "year"]], Y)
    assert search.best_params_ == {"model__threshold": "tuned"}


@pytest.mark.parametrize(
    "y",
    [
        FILMS["genres"],
        FILMS["genres"].str.join("|"),
        FILMS[["genres"]],
        FILMS["genres"].tolist(),
    ],
)
def test_raw_genres_point_to_the_binarizer(y):
    with pytest.raises(ValueError, match="MultiLabelBinarizer"):
        quick().fit(FILMS["synopsis"], y)


def test_the_default_is_rebuilt_from_public_names(fitted):
    def scored(*steps):
        return make_pipeline(*steps, skfilm.GenreScores(random_state=0))

    cleaner = skfilm.TextCleaner(stop_words=False, strip_accents=True, min_length=1)
    text = scored(cleaner, skfilm.TermWeights())
    names = scored(MultiLabelBinarizer(2, sparse_output=True))
    numbers = scored(SimpleImputer(strategy="median"), MinMaxScaler((1, 2), clip=True))
    branches = [
        ("text", text, ["synopsis"]),
        ("title", text, ["title"]),
        ("people", names, ["directors", "writers", "cast"]),
        ("origin", names, ["studios", "countries", "languages"]),
        ("numbers", numbers, ["year", "runtime"]),
    ]
    blocks = [name for name, _, _ in branches]
    by_hand = make_pipeline(
        skfilm.FilmColumns(include="title", exclude="poster", match_names=False),
        skfilm.FilmFeatures(branches, drop_repeats=True, as_frame=True),
        skfilm.MultiLabelThresholdClassifier(
            skfilm.GenreBlender(blocks, max_steps=150, random_state=0),
            at_least_one=True,
            drop_repeats=True,
        ),
    ).fit(TRAIN, Y[:400])
    np.testing.assert_allclose(by_hand.predict_proba(TEST), fitted.predict_proba(TEST))
    np.testing.assert_array_equal(by_hand.predict(TEST), fitted.predict(TEST))


def test_films_listed_twice_give_the_same_tags(fitted):
    rows = np.repeat(np.arange(400), 2)
    twice = quick().fit(TRAIN.iloc[rows].assign(imdb_id=np.arange(800)), Y[rows])
    np.testing.assert_array_equal(twice.predict(TEST), fitted.predict(TEST))


@pytest.mark.parametrize("is_routed", [False, True])
def test_films_of_zero_weight_teach_nothing(fitted, is_routed):
    y, weights = np.vstack([Y[:400], 1 - Y[400:]]), np.arange(500) < 400
    keys = ["features__sample_weight", "model__sample_weight"]
    options = dict.fromkeys(["sample_weight"] if is_routed else keys, weights)
    with sklearn.config_context(enable_metadata_routing=is_routed):
        model = quick().fit(FILMS, y, **options)
    np.testing.assert_array_equal(model.predict(TEST), fitted.predict(TEST))


def test_heavy_films_have_the_last_word():
    films, y = ["a ghost"] * 40, np.tile(np.eye(2), (20, 1))
    for heavy in (0, 1):
        model = quick().fit(films, y, model__sample_weight=1 + 9 * y[:, heavy])
        assert model.predict_proba(films[:1])[0, heavy] > 0.7


def test_keeps_the_names_of_its_genres():
    genres = pd.DataFrame(Y[:100, :3], columns=["Action", "Comedy", "Drama"])
    model = quick().fit(FILMS["synopsis"][:100], genres)
    assert model.classes_.tolist() == ["Action", "Comedy", "Drama"]


def test_reads_a_column_of_ones_own():
    films = pd.DataFrame({"synopsis": "A film", "shelf": FILMS["genres"]})
    model = quick(include="shelf").fit(films[:400], Y[:400])
    assert model.score(films[400:], Y[400:]) > 0.9


def test_a_refused_refit_leaves_no_model():
    model = quick().fit(FILMS["synopsis"][:60], Y[:60])
    with pytest.raises(ValueError, match="only 0 and 1"):
        model.fit(TEST, 2 * Y[400:])
    with pytest.raises(NotFittedError):
        model.predict(TEST)


def test_unknown_recipe():
    with pytest.raises(ValueError, match="'best'"):
        make_genre_classifier(recipe="best")


def test_paper_recipe_is_600_200_n_on_the_synopsis():
    model = make_genre_classifier(recipe="paper").fit(TRAIN, Y[:400])
    weights = model["model"].estimator_.model_.get_weights()
    assert [w.shape for w in weights if w.ndim == 2] == [(600, 200), (200, Y.shape[1])]
    assert model.score(TEST["synopsis"], Y[400:]) > 0.6


@pytest.mark.slow
def test_default_recipe_loads_no_tensorflow():
    script = (
        "import sys, skfilm;"
        "skfilm.make_genre_classifier().fit(['spy', 'war'] * 5, [[1, 0], [0, 1]] * 5);"
        "assert not {'tensorflow', 'gensim', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.data
@pytest.mark.slow
def test_beats_tfidf_and_logistic_regression_on_chinese(data_dir):
    films = pd.read_csv(data_dir / "douban.csv.gz")
    y, train = (
        MultiLabelBinarizer().fit_transform(films["genres"]),
        films["split"] == "train",
    )
    model = make_genre_classifier().fit(films["synopsis"][train], y[train])
    predicted = model.predict(films["synopsis"][~train])
    assert f1_score(y[~train], predicted, average="micro") > 0.63
    assert f1_score(y[~train], predicted, average="macro", zero_division=0) > 0.40
