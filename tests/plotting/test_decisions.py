import numpy as np
import pandas as pd
import pytest

from skfilm import make_box_office_regressor, make_rating_regressor
from skfilm.datasets import make_films
from skfilm.inspection import slate_outcomes
from skfilm.plotting import plot_explanation, plot_slate_profit, plot_what_if

FILMS = make_films(100)[["title", "year", "release_date", "budget", "genres", "cast"]]
RESULTS = make_films(100)[["revenue", "rating"]]
FILM = FILMS[:1].assign(
    title=r"$\oops$", year=2021, release_date="2021-03-03", budget=2e7, cast=None
)


@pytest.fixture(scope="module")
def model():
    return make_box_office_regressor().fit(FILMS, RESULTS["revenue"])


def row_labels(ax):
    ax.figure.canvas.draw()
    return [label.get_text() for label in ax.get_yticklabels()]


def test_the_waterfall_runs_to_the_forecast_under_the_films_own_cells(model):
    ax = plot_explanation(model, FILM.assign(genres="Horror|Drama"), unit="$")
    assert set(row_labels(ax)[1:-1]) == {
        r"Budget: \$20M",
        "Genres: Horror, Drama",
        "Release: 3 Mar 2021",
    }
    starts = [bar.get_x() for bar in ax.patches]
    ends = [bar.get_x() + bar.get_width() for bar in ax.patches]
    forecast = model.predict(FILM.assign(genres="Horror|Drama"))[0]
    np.testing.assert_allclose(ends, [*starts[1:], forecast])


def test_a_ratings_waterfall_joins_its_smallest_steps():
    model = make_rating_regressor().fit(FILMS, RESULTS["rating"])
    ax = plot_explanation(model, FILM, max_reasons=2)
    assert row_labels(ax)[2].startswith("The rest: ")
    assert ax.texts[-1].get_text() == f"{model.predict(FILM)[0]:.2f}"


def test_the_budget_curve_passes_through_the_film(model):
    curve, own = plot_what_if(model, FILM, "budget").lines
    assert own.get_xydata().tolist() == [[2e7, pytest.approx(model.predict(FILM)[0])]]
    np.testing.assert_allclose(curve.get_xydata()[20], own.get_xydata()[0], rtol=1e-4)


def test_the_date_curve_has_each_week_on_the_films_weekday(model):
    days = pd.DatetimeIndex(
        plot_what_if(model, FILM, "release_date").lines[0].get_xdata()
    )
    assert len(days) == 52
    assert set(days.day_name()) == {"Wednesday"}
    assert set(days.year) == {2021}


def test_names_get_a_row_each(model):
    ax = plot_what_if(model, FILM, "cast", ["Actor 1|Actor 2", None])
    assert set(row_labels(ax)) == {"Actor 1, Actor 2", "undecided"}
    with pytest.raises(ValueError, match="alternatives for 'cast'"):
        plot_what_if(model, FILM, "cast")


def test_the_bars_below_zero_are_the_chance_of_loss(model):
    ax = plot_slate_profit(model, FILMS[-5:], marketing=1.0)
    chance = slate_outcomes(model, FILMS[-5:], marketing=1.0)["chance_of_loss"]["total"]
    losses = [bar.get_height() for bar in ax.patches if bar.get_x() < 0]
    assert sum(losses) == pytest.approx(chance)
    assert 0 < chance < 1
