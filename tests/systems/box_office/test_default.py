import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import get_scorer, log_loss, r2_score
from sklearn.model_selection import GridSearchCV

from skfilm import (
    BudgetWarning,
    RevenueDiscretizer,
    make_box_office_classifier,
    make_box_office_regressor,
)
from skfilm.datasets import make_films
from skfilm.inspection import chance_above
from skfilm.metrics import log_error
from skfilm.model_selection import TemporalSplit, as_slate

pytestmark = pytest.mark.xdist_group("box office")

FILMS = make_films(1500)
PAST, LATER = FILMS[:1100], FILMS[1100:]
FEW = FILMS[::10]


def quick(make=make_box_office_regressor, *args, **options):
    return make(*args, **options).set_params(model__learner__n_estimators=20)


def log_width(model, films):
    low, high = np.log(model.predict(films, quantiles=[0.1, 0.9])).T
    return (high - low).mean()


@pytest.fixture(scope="module")
def model():
    return make_box_office_regressor().fit(PAST, PAST["revenue"])


def test_beats_the_budget_alone(model):
    line = np.polyfit(np.log(PAST["budget"]), np.log(PAST["revenue"]), 1)
    by_budget = np.exp(np.polyval(line, np.log(LATER["budget"])))
    error = log_error(LATER["revenue"], model.predict(LATER))
    assert error < 0.9 * log_error(LATER["revenue"], by_budget)


def test_score_is_on_the_log_scale(model):
    expected = r2_score(np.log(LATER["revenue"]), np.log(model.predict(LATER)))
    assert model.score(LATER, LATER["revenue"]) == pytest.approx(expected)


def test_quantiles_are_calibrated_and_never_cross(model):
    levels = [0.001, 0.1, 0.5, 0.9, 0.999]
    quantiles = model.predict(LATER, quantiles=levels)
    assert (np.diff(quantiles) > 0).all()
    np.testing.assert_allclose(quantiles[:, 2], model.predict(LATER))
    below = (LATER[["revenue"]].to_numpy() < quantiles).mean(axis=0)
    np.testing.assert_allclose(below, levels, atol=0.09)


def test_quantiles_are_routed(model):
    with sklearn.config_context(enable_metadata_routing=True):
        assert model.predict(LATER[:3], quantiles=[0.1, 0.9]).shape == (3, 2)


def test_ranges_are_wider_where_less_is_known(model):
    no_budget = LATER.assign(budget=None)
    idea = no_budget.assign(
        cast=None, studios=None, directors=None, writers=None, runtime=None
    )
    assert (
        log_width(model, LATER) < log_width(model, no_budget) < log_width(model, idea)
    )


def test_blank_means_undecided_not_obscure():
    # As in real tables, the films with thin records are the ones that earned least.
    is_obscure = PAST["revenue"] < PAST["revenue"].quantile(0.04)
    thin = {
        "cast": lambda films: films["cast"].str[:2],
        "runtime": np.nan,
        "certificate": None,
    }
    past = pd.concat([PAST[~is_obscure], PAST[is_obscure].assign(**thin)])

    def ratio(**parameters):
        model = make_box_office_regressor().set_params(**parameters)
        model.fit(past[::2], past["revenue"][::2])
        return np.median(model.predict(LATER.assign(**thin)) / model.predict(LATER))

    assert ratio(model__undecided=False) < 0.6
    assert 0.85 < ratio() < 1.15


def test_nothing_known_after_release_or_only_a_label_matters(model):
    altered = LATER.assign(
        revenue=1.0, rating=0.1, votes=1, title="Other", imdb_id=None
    )
    np.testing.assert_array_equal(model.predict(altered), model.predict(LATER))


def test_a_names_spelling_does_not_matter(model):
    shouted = LATER.assign(studios=LATER["studios"].str.join(".|").str.upper())
    np.testing.assert_array_equal(model.predict(shouted), model.predict(LATER))


def test_a_first_films_collection_does_not_matter(model):
    firsts = FILMS[FILMS["collection"].notna() & ~FILMS["sequel"]]
    np.testing.assert_array_equal(
        model.predict(firsts), model.predict(firsts.assign(collection=None))
    )


def test_development_ignores_preproduction_columns():
    model = quick(make_box_office_regressor, "development").fit(FEW, FEW["revenue"])
    early = LATER.drop(
        columns=["budget", "cast", "directors", "release_date", "runtime"]
    )
    np.testing.assert_array_equal(model.predict(early), model.predict(LATER))


@pytest.mark.parametrize("stage", ["development", "preproduction"])
def test_training_order_does_not_matter(stage):
    forecasts = [
        quick(make_box_office_classifier, stage)
        .fit(films, films["revenue"] > 2e7)
        .predict_proba(LATER)
        for films in (FEW, FEW.sample(frac=1, random_state=0))
    ]
    np.testing.assert_array_equal(*forecasts)


@pytest.mark.parametrize(
    "column", ["budget", "genres", "synopsis", "year", "cast", "release_date"]
)
def test_any_one_column_is_enough(column):
    model = quick().fit(FEW[[column]], FEW["revenue"])
    assert (model.predict(LATER[[column]], quantiles=[0.1, 0.9]) > 0).all()


def test_holes_anywhere_are_ordinary():
    rng = np.random.default_rng(0)
    past, later = (films.mask(rng.random(films.shape) < 0.5) for films in (FEW, LATER))
    assert np.isfinite(
        quick().fit(past, FEW["revenue"]).predict(later, quantiles=[0.1])
    ).all()


def test_a_far_future_date_gets_a_sane_forecast(model):
    soon, far = (
        model.predict(LATER.assign(year=y, release_date=None)) for y in (2027, 2060)
    )
    np.testing.assert_allclose(far, soon)


def test_classifier_is_calibrated_and_uses_the_order():
    classes = RevenueDiscretizer(5).fit(PAST["revenue"])
    labels = np.array([-3, 0, 1, 10, 50])
    model = make_box_office_classifier().fit(
        PAST, labels[classes.transform(PAST["revenue"])]
    )
    y, chances = labels[classes.transform(LATER["revenue"])], model.predict_proba(LATER)

    np.testing.assert_allclose(chances.sum(axis=1), 1)
    np.testing.assert_array_equal(model.predict(LATER), labels[chances.argmax(axis=1)])
    assert log_loss(y, chances) < 0.8 * np.log(5)
    assert chances.max(axis=1).mean() == pytest.approx(model.score(LATER, y), abs=0.07)
    assert chances[chances[:, -1] > 0.5, 0].max() < 0.05


@pytest.mark.parametrize(
    "scoring", ["roc_auc", "f1", "neg_log_loss", "neg_brier_score"]
)
def test_boolean_classes_work_with_any_scorer(scoring):
    model = quick(make_box_office_classifier).fit(FEW, FEW["revenue"] > 2e7)
    assert model.predict(LATER).dtype == bool
    assert np.isfinite(get_scorer(scoring)(model, LATER, LATER["revenue"] > 2e7))


def test_branches_can_be_dropped_and_tuned_in_parallel(tmp_path):
    grid = {
        "model__features__text": ["drop"],
        "model__features__history__shrinkage": [0.1, 9],
    }
    search = GridSearchCV(
        quick(memory=str(tmp_path)),
        grid,
        cv=TemporalSplit(2),
        n_jobs=2,
        error_score="raise",
    )
    assert len(set(search.fit(FEW, FEW["revenue"]).cv_results_["mean_test_score"])) == 2


def test_a_global_setting_for_frames_changes_nothing():
    expected = quick().fit(FEW, FEW["revenue"]).predict(LATER)
    with sklearn.config_context(transform_output="pandas"):
        np.testing.assert_allclose(
            quick().fit(FEW, FEW["revenue"]).predict(LATER), expected
        )


def test_a_text_encoder_adds_features():
    model = quick(text_encoder=TfidfVectorizer()).fit(FEW, FEW["revenue"])
    assert "text_encoder__alien" in model["model"].features_.get_feature_names_out()


@pytest.mark.parametrize(
    ("make", "films", "y", "message"),
    [
        (
            make_box_office_regressor,
            FEW,
            FEW["revenue"].shift(),
            "missing for 1 of 150.*Drop",
        ),
        (make_box_office_regressor, FEW, 0 * FEW["revenue"], "zero for 150"),
        (make_box_office_regressor, FEW, -FEW["revenue"], "negative for 150"),
        (
            make_box_office_regressor,
            FEW[:9],
            FEW["revenue"][:9],
            "9 films.*at least 30",
        ),
        (
            make_box_office_regressor,
            FEW[["title", "votes"]],
            FEW["revenue"],
            "no usable column",
        ),
        (
            make_box_office_classifier,
            FEW,
            FEW["certificate"],
            "strings would sort wrongly",
        ),
        (make_box_office_classifier, FEW, FEW["revenue"], "RevenueDiscretizer"),
        (make_box_office_classifier, FEW, FEW["revenue"] > 0, "but has 1"),
    ],
)
def test_bad_input(make, films, y, message):
    with pytest.raises(ValueError, match=message):
        make().fit(films, y)


def test_bad_quantiles(model):
    with pytest.raises(ValueError, match="between 0 and 1"):
        model.predict(LATER, quantiles=[10, 90])


@pytest.mark.parametrize("column", ["budget", "cast", "studios", "genres", "synopsis"])
def test_withholding_a_cell_moves_single_films_but_not_the_whole(model, column):
    # A budget moves a film threefold, so the median of 400 would be off by 7% by luck.
    slate = as_slate(make_films(6000, random_state=1)[-1600:])
    ratios = model.predict(slate.assign(**{column: None})) / model.predict(slate)
    assert 0.85 < np.median(ratios) < 1.15
    assert ratios.std() > 0.005


@pytest.mark.parametrize("column", ["cast", "studios", "runtime", "countries"])
def test_so_does_telling_one(model, column):
    slate = as_slate(LATER)
    told = slate.assign(**{column: LATER[column]})
    ratios = model.predict(told) / model.predict(slate)
    assert 0.93 < np.median(ratios) < 1.07
    assert ratios.std() > 0.001


def test_another_seed_and_sample_give_much_the_same_slate(model):
    past, slate = PAST.sample(frac=0.99, random_state=1), as_slate(LATER)
    other = make_box_office_regressor(random_state=1).fit(past, past["revenue"])
    swings = np.abs(np.log(other.predict(slate) / model.predict(slate)))
    assert np.quantile(swings, 0.95) < np.log(1.3)


def test_a_row_with_nothing_in_it_gets_a_middling_forecast(model):
    nothing = pd.DataFrame({column: [None] for column in LATER})
    low, high = PAST["revenue"][-300:].quantile([0.3, 0.7])
    assert low < model.predict(nothing)[0] < high


def test_a_budget_in_other_units_is_named_and_not_used(model):
    slate = as_slate(LATER[:2]).assign(title=["Typo", "Sound"], budget=[12.5, 2e7])
    with pytest.warns(BudgetWarning, match=r"of 'Typo' \(12.5\) is far outside"):
        forecasts = model.predict(slate)
    np.testing.assert_allclose(forecasts, model.predict(slate.assign(budget=[0, 2e7])))
    with pytest.warns(BudgetWarning):
        chances = chance_above(model, slate, 2.5 * slate["budget"])
    assert np.isnan(chances).tolist() == [True, False]
