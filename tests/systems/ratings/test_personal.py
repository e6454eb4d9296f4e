import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import skfilm
from skfilm import make_personal_regressor, make_rating_regressor
from skfilm.inspection import chance_above, recommend
from skfilm.metrics import make_threshold_scorer
from tests.common.cases.ratings import default_crowd


def unrated(films):
    return films.assign(rating=np.nan, votes=np.nan)


def test_beats_a_line_through_the_publics_rating(person, films, viewer):
    line = np.polyfit(films["rating"][:200], viewer[:200], 1)
    baseline = rmse(viewer[500:], np.polyval(line, films["rating"][500:]))
    assert rmse(viewer[500:], person.predict(films[500:])) < 0.75 * baseline


def test_the_crowd_helps_on_unrated_films(crowd, films):
    own, new = films[480:500], unrated(films[500:])
    helped, alone = (
        make_personal_regressor(each).fit(own, own["rating"]).predict(new)
        for each in (crowd, None)
    )
    assert rmse(films["rating"][500:], helped) < rmse(films["rating"][500:], alone)


def test_five_ratings_follow_the_public(crowd, films):
    person = make_personal_regressor(crowd).fit(films[:5], [4, 3, 4, 5, 3])
    assert np.corrcoef(person.predict(films), films["rating"])[0, 1] > 0.5


@settings(max_examples=8)
@given(st.lists(st.integers(-50, 100), min_size=1, max_size=6))
def test_any_few_ratings_give_predictions_within_their_scale(films, ratings):
    person = make_personal_regressor().fit(films[: len(ratings)], ratings)
    predicted = person.predict(pd.concat([films[:20], unrated(films[:20])]))
    assert min(ratings) <= predicted.min() <= predicted.max() <= max(ratings)


def test_the_scale_and_the_order_of_rows_change_nothing(films, viewer):
    person = make_personal_regressor().fit(films[:200], viewer[:200])
    with sklearn.config_context(transform_output="pandas"):
        percent = clone(person).fit(films[:200][::-1], 10 * viewer[:200][::-1] + 3)
        predicted = percent.predict(films[500:])
    np.testing.assert_allclose(predicted, 10 * person.predict(films[500:]) + 3)


def test_praise_from_a_handful_of_voters_counts_for_little(person, films):
    usual = person["model"].own_films_["rating"].mean()
    rows = films.iloc[[600] * 3].assign(rating=[9.6, usual, 9.6], votes=[6, 6, 1e6])
    few, ordinary, many = person.predict(rows)
    assert few - ordinary < 0.1 < 1 < many - ordinary


def test_praise_in_an_unfamiliar_language_needs_more_votes(person, films):
    votes = person["model"].own_films_["votes"].quantile(0.1)
    rows = films.iloc[[600] * 4].assign(
        rating=[9, 6.3, 9, 6.3], votes=votes, languages=["English"] * 2 + ["Basque"] * 2
    )
    familiar, foreign = np.diff(person.predict(rows))[::2] * -1
    assert familiar > 2 * foreign > 0


def test_no_votes_or_a_rating_of_zero_means_unrated(person, films):
    some = films[500:505]
    expected = person.predict(unrated(some))
    np.testing.assert_allclose(person.predict(some.assign(votes=0)), expected)
    np.testing.assert_allclose(person.predict(some.assign(rating=0)), expected)


@pytest.mark.parametrize("form", [pd.Series, lambda times: times.astype("str")])
def test_predicts_by_the_persons_latest_standards(films, form):
    # One sitting, so only the time of day tells that the later ratings are harsher.
    times = (
        pd.date_range("2024-05-01", periods=100, freq="min")
        .to_series()
        .reset_index(drop=True)
    )
    own = films[:100].assign(rated_on=form(times))
    ratings = own["rating"] - 3 * (own.index >= 70)
    shuffled = own.sample(frac=1, random_state=0).drop(columns=["year", "release_date"])
    person = make_personal_regressor().fit(shuffled, ratings[shuffled.index])
    assert np.mean(person.predict(films[100:]) - films["rating"][100:]) < -1.5


def test_an_unreadable_time_of_rating_is_named(films, viewer):
    with pytest.raises(ValueError, match="'rated_on' holds 'last week'"):
        make_personal_regressor().fit(
            films[:9].assign(rated_on="last week"), viewer[:9]
        )


def test_an_imdb_export_is_enough_for_a_crowd_that_knows_more(crowd, films, viewer):
    export = films[["title", "year", "genres", "directors", "rating", "votes"]]
    person = make_personal_regressor(crowd).fit(export[:200], viewer[:200])
    assert person.score(export[500:], viewer[500:]) > 0.6
    assert person.score(unrated(export[500:]), viewer[500:]) > 0.2


def test_an_absent_rating_is_blank_with_one_warning(person, films):
    slate = films[500:505].drop(columns=["rating", "votes", "cast"])
    with pytest.warns(UserWarning, match="'cast', 'rating', 'votes'") as caught:
        predicted = person.predict(slate)
    assert len(caught) == 1
    np.testing.assert_allclose(
        predicted, person.predict(unrated(slate.assign(cast=None)))
    )


def test_the_publics_rating_counts_though_the_persons_films_had_none(films, viewer):
    person = make_personal_regressor().fit(unrated(films[:50]), viewer[:50])
    poor, fine = person.predict(films.iloc[[600] * 2].assign(rating=[4, 8]))
    assert poor < fine


def test_the_crowd_is_a_frozen_copy_that_clones_share(films, viewer):
    crowd = default_crowd().fit(films[:40], films["rating"][:40])
    person = make_personal_regressor(crowd).fit(films[:30], viewer[:30])
    held = pickle.dumps(person["model"].crowd)
    expected = person.predict(unrated(films[500:510]))

    crowd.fit(films[40:80], films["rating"][40:80])
    assert np.isfinite(cross_val_score(person, films[:30], viewer[:30], cv=2)).all()

    assert clone(person)["model"].crowd is person["model"].crowd
    assert pickle.dumps(person["model"].crowd) == held
    np.testing.assert_array_equal(person.predict(unrated(films[500:510])), expected)


def test_a_search_scores_the_decision_and_recommends(person, films, viewer):
    search = GridSearchCV(
        person, {"model__alpha": [1, 1e4]}, scoring=make_threshold_scorer(6.5), cv=2
    ).fit(films[:100], viewer[:100])
    assert search.best_params_ == {"model__alpha": 1}
    assert len(recommend(search, films, 3)) == 3


def test_chances_are_calibrated_and_go_by_the_persons_steps(person, films, viewer):
    new, liked = films[200:], viewer[200:] > 6
    chances = chance_above(person, new, 6)
    for group in (chances < 0.2, chances > 0.8):
        assert liked[group].mean() == pytest.approx(chances[group].mean(), abs=0.1)
    np.testing.assert_array_equal(chance_above(person, new, 6.5), chances)
    ends = chance_above(person, new[:3], [0, 10, np.nan])
    np.testing.assert_array_equal(ends, [1, 0, np.nan])


def test_equal_ratings_predict_themselves_and_recommend_nothing(films):
    person = make_personal_regressor().fit(films[:12], [7.7] * 12)
    assert person.predict(films[:30]).tolist() == [7.7] * 30
    with pytest.raises(ValueError, match=r"All 12 .* are equal \(7.7\)"):
        recommend(person, films)


def test_an_export_that_matched_no_film_is_an_error(films, viewer):
    export = films[["title", "year"]].assign(genres=None, rating=np.nan)
    with pytest.raises(ValueError, match=r"but their titles and years.*catalogue"):
        make_personal_regressor().fit(export, viewer)


def test_a_watchlist_in_place_of_ratings_is_an_error(films):
    with pytest.raises(ValueError, match="watchlist"):
        make_personal_regressor().fit(films[:9], [np.nan] * 9)


def test_the_crowd_must_be_a_fitted_regressor(films):
    with pytest.raises(NotFittedError, match="Fit the crowd"):
        make_personal_regressor(make_rating_regressor())
    with pytest.raises(TypeError, match="make_rating_regressor"):
        make_personal_regressor(films)


def test_several_people_are_an_error_that_points_to_the_recommender(films, viewer):
    pooled = films[:40].assign(user=[7, 8] * 20)
    with pytest.raises(ValueError, match=r"2 people.*== 7.*make_recommender"):
        make_personal_regressor().fit(pooled, viewer[:40])


def test_a_zero_weight_is_as_if_the_row_were_absent(crowd, person, films, viewer):
    junk = np.r_[viewer[:200], [-50] * 30]
    weighted = make_personal_regressor(crowd).fit(
        films[:230], junk, model__sample_weight=[1] * 200 + [0] * 30
    )
    new = pd.concat([films[500:520], unrated(films[500:520])])
    np.testing.assert_allclose(weighted.predict(new), person.predict(new), atol=1e-6)


def test_a_heavier_rating_counts_for_more(films):
    own, weights = films.iloc[[0, 0, 1]], [[9, 1, 1], [1, 9, 1]]
    high, low = (
        make_personal_regressor().fit(own, [9, 3, 6], model__sample_weight=each)
        for each in weights
    )
    assert high.predict(own)[0] > 7 > 5 > low.predict(own)[0]


@pytest.mark.parametrize("cells", [[0.0, 1.0], ["home", "cinema"], [[], ["70 mm"]]])
def test_a_column_of_ones_own_takes_one_line(films, cells):
    table = films[:120].assign(seen_at=cells * 60)
    ratings = table["rating"] + [0, 3] * 60
    by_name = make_personal_regressor(include="seen_at")
    by_key = make_personal_regressor().set_params(
        columns__include=["rating", "votes", "seen_at"]
    )
    for model in (by_name, by_key):
        predicted = model.fit(table[:100], ratings[:100]).predict(table[100:])
        assert rmse(ratings[100:], predicted) < 0.9


def test_each_column_is_cleaned_once(person, films, monkeypatch):
    cleaned, transform = [], skfilm.FilmColumns.transform

    def spy(self, X):
        cleaned.extend(self.columns_)
        return transform(self, X)

    monkeypatch.setattr(skfilm.FilmColumns, "transform", spy)
    person.predict(unrated(films[500:505]))
    assert "cast" in cleaned
    assert len(cleaned) == len(set(cleaned))


def test_the_default_is_rebuilt_by_hand(crowd, person, films, viewer):
    names = {"genres": 0.55, "directors": 0.35, "writers": 0.6, "cast": 0.8}
    names |= {"studios": 0.35, "countries": 0.2, "languages": 0.2, "certificate": 0.15}
    features = skfilm.FilmFeatures(
        [
            ("labels", skfilm.NameWeights(names), [*names]),
            ("text", skfilm.NameWeights({"synopsis": 1.0}), ["synopsis"]),
            ("era", skfilm.QuantileIndicators(10), ["year"]),
            ("runtime", skfilm.QuantileIndicators(5), ["runtime"]),
            ("fame", skfilm.QuantileIndicators(5), skfilm.Present("votes")),
        ],
        transformer_weights={"text": 0.3, "era": 0.8, "runtime": 0.25, "fame": 0.5},
        sparse_threshold=1.0,
    )
    by_hand = make_pipeline(
        skfilm.ViewerColumns(),
        skfilm.TasteRegressor(FrozenEstimator(crowd), features=features),
    ).fit(films[:200], viewer[:200])
    new = pd.concat([films[500:520], unrated(films[500:520])])
    np.testing.assert_allclose(by_hand.predict(new), person.predict(new), atol=1e-5)


def test_synopses_with_no_word_to_learn_from_are_no_obstacle():
    films = skfilm.datasets.make_films(30).assign(synopsis="The.", genres=None)
    ratings = np.arange(30) % 9 + 1
    wordless, without = (
        make_personal_regressor().fit(table, ratings).predict(table)
        for table in (films, films.drop(columns="synopsis"))
    )
    np.testing.assert_allclose(wordless, without, atol=1e-6)
