import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.metrics import r2_score

from skfilm import FilmColumns, make_rating_regressor
from skfilm.tabular._past_effects import PastEffects
from tests.common.cases.ratings import default_crowd


def test_predicts_later_films(crowd, films):
    assert crowd.score(films[500:], films["rating"][500:]) > 0.35


def test_reads_nothing_known_only_after_release(crowd, films):
    slate = films[500:].drop(columns=["rating", "votes", "revenue"])
    np.testing.assert_array_equal(crowd.predict(slate), crowd.predict(films[500:]))


def test_a_half_filled_row_is_undecided_and_not_bad(crowd, films):
    full = films[500:]
    slate = full.assign(cast=full["cast"].str[:2], runtime=np.nan, certificate=None)
    assert abs(np.mean(crowd.predict(slate) - crowd.predict(full))) < 0.1


def test_learns_from_undated_synopses_alone(films):
    synopses, ratings = films["synopsis"].tolist(), films["rating"]
    model = make_rating_regressor().set_params(model__learner__n_estimators=50)
    model.fit(synopses[:500], ratings[:500])
    assert r2_score(ratings[500:], model.predict(synopses[500:])) > 0.15


def test_the_order_of_rows_and_pandas_output_change_nothing(films):
    past = films[:100]
    expected = default_crowd().fit(past, past["rating"]).predict(films[100:120])
    with sklearn.config_context(transform_output="pandas"):
        model = default_crowd().fit(past[::-1], past["rating"][::-1])
        np.testing.assert_allclose(model.predict(films[100:120]), expected)


def test_equal_ratings_are_an_error(films):
    with pytest.raises(ValueError, match=r"All 50 ratings are equal \(6.1\)"):
        default_crowd().fit(films[:50], [6.1] * 50)


def test_a_text_encoder_adds_its_columns(films):
    encoder = HashingVectorizer(n_features=7)
    plain, encoded = (
        make_rating_regressor(text_encoder=each)
        .set_params(model__learner__n_estimators=5)
        .fit(films[:40], films["rating"][:40])["model"]
        .learner_.n_features_in_
        for each in (None, encoder)
    )
    assert encoded == plain + 7


def test_missing_ratings_are_counted(films):
    ratings = films["rating"].mask(films.index < 3)
    with pytest.raises(ValueError, match="missing for 3 of 700"):
        make_rating_regressor().fit(films, ratings)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"recipe": "best"}, "'best'"), ({"network": "rnn"}, "need recipe='paper'")],
)
def test_wrong_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        make_rating_regressor(**options)


class TestPastEffects:
    effects = PastEffects({"directors": 1, "cast": 1, "synopsis": 1}, n_periods=8)

    def test_a_film_knows_nothing_of_its_own_or_later_films(self, films):
        clean, ratings = FilmColumns().fit_transform(films), films["rating"]
        before = clone(self.effects).fit_transform(clean, ratings)

        changed = clean.copy()
        changed.loc[401:, "cast"] = clean["cast"][401:].str[:1]
        after = clone(self.effects).fit_transform(
            changed, ratings.mask(ratings.index >= 400, 1.0)
        )

        np.testing.assert_allclose(after[:401], before[:401], atol=1e-6)
        assert np.abs(before[:401]).max() > 0.1
        assert np.abs(after[600:] - before[600:]).max() > 0.1

    def test_transform_describes_a_training_film_as_fit_did(self, films):
        clean, effects = FilmColumns().fit_transform(films), clone(self.effects)
        fitted = effects.fit_transform(clean, films["rating"])
        np.testing.assert_array_equal(effects.transform(clean), fitted)

    def test_an_actor_is_not_praised_for_a_directors_work(self):
        pairs = [("Good", "A"), ("Good", "A"), ("Good", "B"), ("Bad", "A")]
        pairs = [*pairs, ("Bad", "B"), ("Bad", "B")] * 30
        past = pd.DataFrame(
            [{"directors": [d], "cast": [actor], "year": 2000} for d, actor in pairs]
        )
        ratings = [8 if director == "Good" else 4 for director, _ in pairs]
        effects = clone(self.effects).fit(past, ratings)
        director, actor, _ = effects.transform(past[:1].assign(year=2005))[0]
        assert director > 1.5
        assert abs(actor) < 0.1
