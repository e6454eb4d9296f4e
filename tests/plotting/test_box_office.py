import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline

from skfilm import make_box_office_regressor
from skfilm.datasets import make_films
from skfilm.model_selection import backtest
from skfilm.plotting import plot_backtest, plot_forecasts, plot_slate


def test_slate_shows_the_largest_and_keeps_titles_as_text():
    films = make_films(60)
    model = make_box_office_regressor().set_params(model__learner__n_estimators=5)
    slate = films[:8].assign(title=r"$\nonsense{ 9.99$")
    ax = plot_slate(model.fit(films, films["revenue"]), slate, max_films=5)
    ax.figure.canvas.draw()  # Mathtext would fail here.
    np.testing.assert_allclose(
        ax.lines[0].get_xdata(), np.sort(model.predict(slate))[-5:]
    )
    assert ax.get_xlabel().endswith("top 5 of 8")


def test_forecasts_go_on_the_given_axes():
    _, ax = plt.subplots()
    assert plot_forecasts([1e6, 4e8], [2e6, 2e8], ax=ax) is ax
    assert ax.collections[-1].get_offsets().tolist() == [[2e6, 1e6], [2e8, 4e8]]


@pytest.mark.parametrize(
    ("unit", "tick", "label"),
    [
        ("", "10M", "Actual"),
        ("€", "€10M", "Actual"),
        ("R$", r"R\$10M", "Actual"),
        ("admissions", "10M", "Actual (admissions)"),
    ],
)
def test_amounts_are_in_the_given_unit(unit, tick, label):
    ax = plot_forecasts([1e6, 4e8], [2e6, 2e8], unit=unit)
    assert ax.yaxis.get_major_formatter()(1e7) == tick
    assert ax.get_ylabel() == label


def test_backtest_has_a_line_a_model_and_a_point_a_year():
    result = backtest({}, make_films(300), cv=1)
    ax = plot_backtest(result)
    assert [text.get_text() for text in ax.get_legend().texts] == [
        "budget alone",
        "recent median",
    ]
    assert list(ax.lines[0].get_xdata()) == sorted(set(result.predictions["year"]))


def test_a_model_that_loses_on_slate_rows_gets_a_second_line():
    runtime = make_column_transformer((SimpleImputer(), ["runtime"]))
    model = make_pipeline(runtime, KNeighborsRegressor())
    result = backtest({"runtime": model}, make_films(300), cv=1, baselines=False)
    ax = plot_backtest(result)
    assert ax.get_legend().texts[1].get_text() == "runtime, as a slate"
    n_films = result.predictions.groupby("year").size()
    pooled = np.average(ax.lines[1].get_ydata(), weights=n_films)
    assert pooled == pytest.approx(result.scores["slate_log_error"].iloc[-1])
