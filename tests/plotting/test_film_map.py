import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt
from matplotlib.colors import LogNorm
from sklearn.preprocessing import FunctionTransformer

from skfilm import GraphNode2Vec
from skfilm.datasets import make_films
from skfilm.plotting import plot_film_map

FILMS = pd.DataFrame(
    {
        "title": [r"$\Cash$", "B", "C", "D", "No links"],
        "genres": ["Drama|_War", "Drama", r"Drama|$\x$", None, "Drama"],
        "budget": [1e6, 1e8, 0, None, 5e6],
    }
)
VECTORS = np.array([[1, 1], [2, 1], [3, 1], [4, 1], [0, 0]])


def plot(**options):
    ax = plot_film_map(VECTORS, FILMS, projection=FunctionTransformer(), **options)
    ax.figure.canvas.draw()
    return ax


def places(ax):
    return [dots.get_offsets()[:, 0].tolist() for dots in ax.collections]


def test_each_film_takes_its_rarest_label_and_labels_stay_text():
    ax = plot(color="genres")
    labels = [text.get_text() for text in ax.get_legend().get_texts()]
    assert dict(zip(labels, places(ax), strict=True)) == {
        "other or blank": [4],
        "Drama": [2],
        "_War": [1],
        r"\$\x\$": [3],
    }
    assert ax.get_title() == "4 of 5 films"


def test_money_gets_a_log_scale_and_zero_is_blank():
    ax = plot(color="budget")
    assert places(ax) == [[3, 4], [1, 2]]
    assert isinstance(ax.collections[1].norm, LogNorm)


@pytest.mark.parametrize("seed", range(4))
def test_a_sample_keeps_the_named_films(seed):
    ax = plot(titles=[r"$\Cash$"], max_films=3, random_state=seed)
    assert len(places(ax)[0]) == 3
    assert [tuple(text.xy) for text in ax.texts] == [(1, 1)]


def test_a_fitted_step_is_drawn_on_the_given_axes():
    films = make_films(12)
    _, ax = plt.subplots()
    assert plot_film_map(GraphNode2Vec(random_state=0).fit(films), films, ax=ax) is ax
    assert len(set(places(ax)[0])) == 12


@pytest.mark.parametrize(
    ("vectors", "options", "message"),
    [
        (VECTORS, {"color": "genre"}, "no column 'genre'"),
        (VECTORS, {"titles": "No links"}, r"titles \['No links'\]"),
        (VECTORS[:3], {}, "3 vectors for 5 films"),
        (VECTORS * 0, {}, "at least 3 films with a vector"),
    ],
)
def test_bad_input_is_named(vectors, options, message):
    with pytest.raises(ValueError, match=message):
        plot_film_map(vectors, FILMS, **options)
