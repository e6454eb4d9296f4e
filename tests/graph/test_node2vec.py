import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from skfilm import GraphNode2Vec, embed_graph
from skfilm.datasets import make_films
from skfilm.model_selection import TemporalSplit


def graph_step(columns=None, **settings):
    return GraphNode2Vec(columns, n_components=8, random_state=0, **settings)


@pytest.fixture(scope="module")
def troupes():
    """Films of four troupes that never mix, each with one actor seen nowhere else."""
    rng = np.random.default_rng(0)
    troupe = np.arange(200) % 4
    cast = [
        [f"Actor {group}-{n}" for n in rng.choice(20, 3)] + [f"Extra {film}"]
        for film, group in enumerate(troupe)
    ]
    return pd.DataFrame(
        {
            "title": [f"Film {film}" for film in range(200)],
            "year": 2000 + np.arange(200) // 20,
            "cast": cast,
            "directors": [f"Director {group}-{rng.integers(3)}" for group in troupe],
            "genres": "Drama",
            "troupe": troupe,
        }
    )


@pytest.fixture(scope="module")
def fitted(troupes):
    return graph_step().fit(troupes)


def test_new_films_land_among_their_own_in_a_temporal_search(troupes):
    features = make_column_transformer((graph_step(), ["cast", "genres"]))
    grid = {"columntransformer__graphnode2vec__q": [0.5, 2]}
    model = make_pipeline(features, StandardScaler(), LogisticRegression())
    search = GridSearchCV(model, grid, cv=TemporalSplit(2), error_score="raise")
    scores = search.fit(troupes, troupes["troupe"]).cv_results_["mean_test_score"]
    assert scores.min() > 0.95


def test_a_new_film_gets_its_vector_as_a_training_film_does(troupes, fitted):
    twin = troupes[:1].assign(title="New", cast=[[*troupes["cast"][0], "Newcomer"]])
    training = graph_step().fit_transform(troupes)
    np.testing.assert_array_equal(fitted.transform(troupes), training)
    np.testing.assert_array_equal(fitted.transform(twin), training[:1])


def test_a_vector_is_the_mean_of_names_by_weight_and_number_of_films():
    films = pd.DataFrame({"cast": ["A|B", "A"], "directors": ["C", None]})
    step = graph_step({"cast": 1, "directors": 3}).fit(films)
    assert step.names_.to_numpy().tolist() == [
        ["cast", "A", 2],
        ["cast", "B", 1],
        ["directors", "C", 1],
    ]
    weights = np.log([2.1, 1.1, 1.1]) * [1, 1, 3]
    expected = np.average(step.name_vectors_, axis=0, weights=weights)
    np.testing.assert_allclose(step.transform(films)[0], expected, atol=1e-7)


def test_a_film_with_no_known_name_gets_zeros():
    step = graph_step("cast")
    training = step.fit_transform(pd.DataFrame({"cast": ["A|B", None, [], ""]}))
    assert training.any(axis=1).tolist() == [True, False, False, False]
    new = step.transform(pd.DataFrame({"cast": ["Z", "Z|B"]}))
    assert new.any(axis=1).tolist() == [False, True]


@pytest.mark.parametrize("columns", ["cast", {"genres": 0}, "collection"])
def test_a_graph_with_no_links_gives_zeros(columns):
    films = pd.DataFrame({"cast": [None] * 2, "genres": "War", "collection": "Saga"})
    vectors = graph_step(columns).fit(films).transform(films)
    np.testing.assert_array_equal(vectors, np.zeros((2, 8)))


def test_a_director_and_an_actor_of_one_name_are_different_nodes():
    films = pd.DataFrame({"directors": ["Name 1", None], "cast": [None, "Name 1"]})
    graph = graph_step().fit(films).to_networkx()
    assert list(graph[("film", 0)]) == [("directors", "Name 1")]
    assert list(graph[("film", 1)]) == [("cast", "Name 1")]


def test_spellings_of_one_name_make_one_link():
    films = pd.DataFrame({"studios": ["Studio Á.|studio a", "STUDIO A", "Studio B"]})
    step = graph_step().fit(films)
    assert step.names_["name"].tolist() == ["Studio Á.", "Studio B"]
    assert step.links_.toarray().tolist() == [[1, 0], [1, 0], [0, 1]]


def test_marks_that_make_another_letter_make_another_name():
    names = ["राम", "रीमा", "रोमी", "バク", "ハク"]
    step = graph_step().fit(pd.DataFrame({"cast": names}))
    assert step.names_["name"].tolist() == names


def test_a_refused_refit_leaves_no_model(troupes):
    step = graph_step().fit(troupes)
    with pytest.raises(ValueError, match="p must be"):
        step.set_params(p=0).fit(troupes[:10])
    with pytest.raises(NotFittedError):
        step.transform(troupes)


def test_polars_in_and_pandas_out(troupes, fitted):
    vectors = (
        graph_step()
        .set_output(transform="pandas")
        .fit_transform(pl.from_pandas(troupes))
    )
    assert vectors.columns[0] == "graphnode2vec0"
    np.testing.assert_array_equal(vectors, fitted.transform(troupes))


def test_budgets_link_through_fixed_bands():
    budgets = [20e6, 49e6, 50e6, 500, 0, None]
    step = graph_step().fit(pd.DataFrame({"budget": budgets}))
    bands = ["from 20,000,000", "from 50,000,000", "under 10,000"]
    assert step.names_["name"].tolist() == bands
    assert step.links_.sum(axis=1).tolist() == [1, 1, 1, 1, 0, 0]


def test_a_number_is_one_name_whatever_its_type():
    step = graph_step("year").fit(pd.DataFrame({"year": [2001, 2002]}))
    vectors = step.transform(pd.DataFrame({"year": [2001.0, None]}))
    assert vectors.any(axis=1).tolist() == [True, False]


def test_separator_and_min_frequency():
    step = graph_step(separator=",", min_frequency=2).fit(["A, B", "B, C"])
    assert step.names_["name"].tolist() == ["B"]


def test_results_after_release_are_ignored_by_default():
    films = make_films(40)
    np.testing.assert_array_equal(
        graph_step().fit_transform(films),
        graph_step().fit_transform(films.drop(columns=["revenue", "rating", "votes"])),
    )


@pytest.fixture
def saga():
    return pd.DataFrame(
        {
            "year": [2003, 2001, 2002, 2005],
            "collection": ["Saga", "Saga", None, "Saga"],
            "cast": ["A|B", "C|D", "A|C", "E"],
        }
    )


def test_only_sequels_use_their_collection(saga):
    step = graph_step({"collection": 1, "cast": 1})
    vectors = step.fit_transform(saga)
    np.testing.assert_array_equal(step.transform(saga), vectors)
    for without in (
        step.transform(saga.assign(collection=None)),
        graph_step().fit_transform(saga.drop(columns="collection")),
    ):
        assert (vectors == without).all(axis=1).tolist() == [False, True, True, False]
    assert list(step.to_networkx()["collection", "Saga"]) == [("film", 0), ("film", 3)]


def test_a_new_sequel_takes_after_the_first_film_unless_told_otherwise(saga):
    step = graph_step().fit(saga[1:3])
    new = pd.DataFrame(
        {"year": 2009, "collection": "saga", "cast": "Z", "sequel": [None, False]}
    )
    sequel, reboot = step.transform(new)
    np.testing.assert_allclose(sequel, step.transform(saga[1:2])[0], rtol=1e-6)
    assert not reboot.any()


def test_a_genre_of_20_000_films_costs_its_links_and_not_its_pairs():
    peaks = []
    step = graph_step(p=4, q=100, n_walks=1).fit(["Drama"])
    for n_films in (2_000, 20_000):
        tracemalloc.start()
        vectors = step.fit_transform(pd.DataFrame({"genres": ["Drama"] * n_films}))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert step.links_.nnz == 20_000
    assert peaks[1] < 12 * peaks[0]
    assert np.isfinite(vectors).all()


def test_the_exported_graph_is_the_one_that_was_walked(troupes):
    step = graph_step({"cast": 1, "directors": 2.5, "genres": 0}).fit(troupes)
    graph = step.to_networkx()
    assert graph.nodes["film", 3] == {"kind": "film", "label": "Film 3"}
    assert graph["film", 0]["directors", troupes["directors"][0]] == {"weight": 2.5}
    kinds = {(first[0], second[0]) for first, second in graph.edges}
    assert kinds == {("film", "cast"), ("film", "directors")}

    settings = step.get_params()
    for name in ("columns", "min_frequency", "separator"):
        del settings[name]
    np.testing.assert_array_equal(
        embed_graph(graph, **settings)[200:], step.name_vectors_
    )


def test_nearest_names_are_colleagues(fitted):
    nearest = fitted.nearest_names("director 2-0", "directors", k=2, among="directors")
    assert sorted(nearest["name"]) == ["Director 2-1", "Director 2-2"]
    anyone = fitted.nearest_names("Director 2-0", "directors")
    assert list(anyone) == ["column", "name", "n_films", "similarity"]
    assert len(anyone) == 10
    assert anyone["similarity"].is_monotonic_decreasing


def test_names_seen_once_only_make_up_the_number(fitted):
    def n_films(**settings):
        nearest = fitted.nearest_names("Extra 0", "cast", among="cast", **settings)
        return nearest["n_films"]

    assert n_films(k=40).min() > 1
    assert n_films(k=40, min_films=1).min() == 1
    assert len(n_films(k=200)) == 200


@pytest.mark.parametrize(
    ("name", "column", "message"),
    [
        ("Dramma", "genres", r"no 'Dramma' in 'genres'. Did you mean one of \['Drama'"),
        ("Drama", "genre", "no column 'genre'. Choose from .*'genres'"),
    ],
)
def test_an_unknown_name_gets_suggestions(fitted, name, column, message):
    with pytest.raises(ValueError, match=message):
        fitted.nearest_names(name, column)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"cast": -1}, "'cast' has weight -1"),
        ({"cast": np.nan}, "'cast' has weight nan"),
        (["cast", "director"], r"lacks the columns \['director'\]"),
        (["writers"], r"lacks the columns \['writers'\]"),
        ("budget", "'budget' holds '\\$5 million'"),
    ],
)
def test_bad_columns_are_named(troupes, columns, message):
    with pytest.raises(ValueError, match=message):
        graph_step(columns).fit(troupes.assign(budget="$5 million"))


def test_a_column_that_is_absent_later_counts_as_blank(troupes, fitted):
    with pytest.warns(UserWarning, match=r"lacks the columns \['cast'\]"):
        vectors = fitted.transform(troupes.drop(columns="cast"))
    np.testing.assert_array_equal(vectors, fitted.transform(troupes.assign(cast=None)))
    with pytest.raises(ValueError, match="lacks the columns"):
        fitted.transform(troupes[["title"]])


def test_no_films_is_an_error_in_fit_and_no_rows_in_transform(troupes, fitted):
    with pytest.raises(ValueError, match="no films"):
        graph_step().fit(troupes[:0])
    assert fitted.transform(troupes[:0]).shape == (0, 8)
