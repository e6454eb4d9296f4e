import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import skfilm
from skfilm import make_recommender
from skfilm.datasets import make_films, make_ratings
from skfilm.inspection import recommend
from skfilm.metrics import make_top_k_scorer
from skfilm.model_selection import PersonSplit
from skfilm.table._matching import remember_watched

FILMS = make_films(300)
OLD, NEW = FILMS[:240], FILMS[240:]
CROWD = make_ratings(OLD, n_people=50)
FEW = CROWD[CROWD["user"] <= 8]
BARE = ["user", "title", "year", "user_rating", "rated_on"]


def of_genre(films, genre):
    return films["genres"].map(lambda genres: genre in genres)


def fan_of(genre):
    """Return the export of someone who loves a genre, and dislikes three others."""
    known = OLD[OLD["imdb_id"].isin(CROWD["imdb_id"])]
    is_loved = of_genre(known, genre)
    own = pd.concat([known[is_loved][::3][:8], known[~is_loved][:3]])
    return own[["title", "year"]].assign(
        user_rating=np.where(is_loved[own.index], 9, 4)
    )


@pytest.fixture(scope="module")
def model():
    return make_recommender().fit(CROWD)


@pytest.fixture(scope="module")
def small():
    return make_recommender().fit(FEW)


@pytest.mark.parametrize("genre", ["Horror", "Comedy"])
def test_a_newcomer_gets_their_own_kind_of_film(model, genre):
    own = fan_of(genre)
    picks = recommend(model, FILMS, seen=own)
    assert of_genre(FILMS.loc[picks.index], genre).sum() >= 7
    assert not picks["title"].isin(own["title"]).any()
    assert (
        own.set_index("title")["user_rating"][picks["resembles"].explode()].min() == 9
    )
    assert all(
        any(title in pick.reason for title in pick.resembles)
        for pick in picks.itertuples()
    )


@pytest.mark.parametrize("blank", [[], ["rating", "votes"]])
def test_films_that_no_one_has_rated_are_ranked_by_their_content(model, blank):
    picks = recommend(model, NEW.drop(columns=blank), 5, seen=fan_of("Horror"))
    assert of_genre(NEW.loc[picks.index], "Horror").sum() >= 4


def test_titles_and_ratings_alone_tell_what_goes_with_what():
    model = make_recommender().fit(CROWD[BARE])
    picks = recommend(model, FILMS[["title", "year"]], seen=fan_of("Comedy"))
    assert of_genre(FILMS.loc[picks.index], "Comedy").sum() >= 6


def test_two_films_share_a_director_whom_the_crowd_never_saw(model):
    debut, second = (
        NEW[:1].assign(title=t, imdb_id=None, collection=None) for t in "AB"
    )
    own = pd.concat(
        [fan_of("Horror"), debut.assign(directors="Ann Lee", user_rating=10)]
    )
    (pick,) = recommend(
        model, second.assign(directors="Ann Lee"), seen=own
    ).itertuples()
    assert pick.reason == "Directed by Ann Lee, like A"


def test_a_sequel_waits_for_its_first_film():
    titles = {"Film 1": "Night Ferry"}
    first = OLD[:1].assign(user=1, user_rating=8, rated_on=CROWD["rated_on"].min())
    model = make_recommender().fit(pd.concat([FEW, first]).replace({"title": titles}))
    twins = NEW.iloc[[0, 0]].assign(
        title=["Night Ferry II", "Day Trip II"], imdb_id=None
    )
    assert (
        recommend(model, twins, seen=fan_of("Horror"))["title"].iloc[0] == "Day Trip II"
    )


def test_the_scale_and_the_order_of_an_export_change_nothing(model):
    own = fan_of("Horror").assign(rated_on=pd.date_range("2024", periods=11))
    stars = own[::-1].assign(user_rating=own["user_rating"] / 2)
    picks, expected = (recommend(model, FILMS, seen=each) for each in (stars, own))
    assert picks.index.equals(expected.index)
    np.testing.assert_allclose(
        2 * picks["predicted_rating"], expected["predicted_rating"], 1e-5
    )


def test_a_list_of_titles_stands_for_films_that_one_liked(model):
    own = fan_of("Horror")[:8]
    titles = [f"{film.title} ({film.year})" for film in own.itertuples()]
    picks = recommend(model, FILMS, seen=titles)
    assert of_genre(FILMS.loc[picks.index], "Horror").sum() >= 7
    assert picks["predicted_rating"].isna().all()
    with pytest.raises(ValueError, match="min_rating needs"):
        recommend(model, FILMS, seen=titles, min_rating=7)


def test_someone_with_no_films_gets_well_known_ones(model):
    picks = recommend(model, FILMS, seen=[])
    assert FILMS["votes"][picks.index].median() > FILMS["votes"].quantile(0.75)


def test_a_title_with_no_year_is_the_famous_film_of_that_name(model):
    films = NEW.assign(title=["Twin", "Twin", *NEW["title"][2:]], directors="Bo Ek")
    films.loc[films.index[1:3], ["directors", "votes"]] = "Ann Lee", 1e7
    picks = recommend(model, films.assign(collection=None), 60, seen=["Twin"])
    assert picks["reason"][films.index[2]] == "Directed by Ann Lee, like Twin"
    assert "Twin" not in picks["title"].tolist()


def test_someone_whose_films_are_all_new_is_still_offered_the_crowds(model):
    own = NEW[of_genre(NEW, "Horror")].assign(year=2005)
    picks = FILMS.loc[recommend(model, FILMS, seen=own).index]
    assert (
        of_genre(picks, "Horror") & picks["imdb_id"].isin(CROWD["imdb_id"])
    ).sum() >= 5


def test_a_crowd_of_one_genre_does_not_exalt_the_others():
    films = OLD[:43][["title"]].assign(genres=["Drama"] * 40 + ["Crime", "War", ""])
    rng = np.random.default_rng(0)
    rows = [
        (n, at) for n in range(30) for at in range(n % 2, 40, 2) if rng.random() < 0.6
    ]
    crowd = pd.DataFrame(rows, columns=["user", "at"]).join(films, on="at")
    model = make_recommender().fit(
        crowd.assign(user_rating=rng.integers(7, 11, len(rows)))
    )
    picks = recommend(
        model, films, 6, seen=films.iloc[[1, 3]].assign(user_rating=[10, 9])
    )
    assert set(picks.index) < set(range(1, 40, 2))


def test_watched_films_are_left_out_and_unknown_ones_listed(model):
    own = pd.concat([fan_of("Horror"), pd.DataFrame({"title": ["Home Video"]})])
    best = recommend(model, FILMS, 1, seen=own)
    assert best.attrs["unmatched"] == ("Home Video",)
    remember_watched(own, best)
    assert best.index[0] not in recommend(model, FILMS, 300, seen=own).index


def test_a_bare_watchlist_is_joined_to_the_crowds_films_or_refused(model):
    own, watchlist = fan_of("Horror"), OLD[OLD["imdb_id"].isin(CROWD["imdb_id"])]
    picks = recommend(model, watchlist[["title", "year"]], seen=own)
    assert picks.index.equals(recommend(model, watchlist, seen=own).index)
    with pytest.raises(ValueError, match=r"titles and years.*catalogue="):
        recommend(model, NEW[["title", "year"]], seen=own)
    assert recommend(model, FILMS[:0], seen=FILMS[:9]).empty


def test_a_changed_catalogue_or_a_refit_is_never_stale(small):
    model, own = pickle.loads(pickle.dumps(small)), fan_of("Horror")
    films = pickle.loads(pickle.dumps(NEW))
    size = len(pickle.dumps(model))

    def ratings():
        return recommend(model, films, 60, seen=own)["predicted_rating"].sort_index()

    def change_a_list():
        films["genres"].iloc[0][:] = ["Horror", "Western"]

    def change_a_number():
        films.loc[films.index[1], "rating"] = 1.0

    for change in (change_a_list, change_a_number):
        before = ratings()
        change()
        assert (ratings() != before).sum() == 1
    assert len(pickle.dumps(model)) < 1.05 * size
    before = ratings()
    model.fit(FEW[20:])
    assert (ratings() != before).all()


def test_recommend_agrees_with_predict_for_a_member_of_the_crowd(model):
    picks = recommend(model, FILMS, seen=CROWD[CROWD["user"] == 3])
    unseen = FILMS[~FILMS["imdb_id"].isin(CROWD["imdb_id"][CROWD["user"] == 3])]
    scores = pd.Series(model.predict(unseen.assign(user=3)), unseen.index)
    assert picks.index.tolist() == scores.nlargest(10).index.tolist()


def test_a_search_tunes_it_and_its_scores_are_those_of_its_lists():
    scoring = {
        m: make_top_k_scorer(5, metric=m) for m in ("ndcg", "precision", "recall")
    }
    grid = {"model__collaborative__alpha": [20]}
    search = GridSearchCV(
        make_recommender(), grid, cv=PersonSplit(), scoring=scoring, refit=False
    )
    results = search.fit(FEW).cv_results_

    ((train, test),) = ((FEW.iloc[a], FEW.iloc[b]) for a, b in PersonSplit().split(FEW))
    model = make_recommender().set_params(**search.cv_results_["params"][0]).fit(train)
    films, rows = OLD[OLD["imdb_id"].isin(FEW["imdb_id"])], []
    gains = 1 / np.log2(np.arange(2, 7))
    for user, liked in test[test["user_rating"] >= model[-1].threshold_].groupby(
        "user"
    ):
        picks = recommend(model, films, 5, seen=train[train["user"] == user])
        hits = picks["imdb_id"].isin(liked["imdb_id"])
        rows.append(
            [
                hits @ gains / gains[: len(liked)].sum(),
                hits.mean(),
                hits.sum() / len(liked),
            ]
        )
    assert 0 < model.score(test) < 1
    scores = [results[f"mean_test_{metric}"][0] for metric in scoring]
    np.testing.assert_allclose(scores, np.mean(rows, axis=0))


def test_zero_weights_and_earlier_ratings_of_a_film_are_as_if_absent(small):
    junk = CROWD[-40:].assign(user_rating=99)
    earlier = FEW[:5].assign(user_rating=1, rated_on=pd.Timestamp("2001"))
    table = pd.concat([junk, FEW, earlier])
    weights = 1.0 * (table["user_rating"] < 99)
    model = make_recommender().fit(table, model__sample_weight=weights)
    np.testing.assert_allclose(model.predict(FEW[:40]), small.predict(FEW[:40]), 1e-4)


def test_one_film_is_one_film_with_or_without_its_id(small):
    is_even = FEW["user"] % 2 == 0
    mixed = FEW.assign(
        imdb_id=FEW["imdb_id"].mask(is_even),
        title=FEW["title"].mask(is_even, FEW["title"].str.upper()),
    )
    assert len(make_recommender().fit(mixed)[-1].films_) == len(small[-1].films_)


def test_set_output_changes_no_list(small):
    with sklearn.config_context(transform_output="pandas"):
        model = make_recommender().set_output(transform="polars").fit(FEW)
        picks = recommend(model, pl.from_pandas(FILMS), seen=fan_of("Horror"))
    pd.testing.assert_frame_equal(picks, recommend(small, FILMS, seen=fan_of("Horror")))


def test_undated_ratings_in_stars_work():
    crowd = FEW.drop(columns="rated_on").assign(user_rating=FEW["user_rating"] / 2)
    model = make_recommender().fit(crowd)
    assert model[-1].threshold_ == pytest.approx(0.8 * crowd["user_rating"].max())
    assert np.isfinite(model.predict(crowd[:30])).all()


def test_a_column_of_ones_own_is_a_signal():
    films = FILMS[["title", "year"]].assign(mood=FILMS["genres"])
    crowd = CROWD[BARE].assign(mood=CROWD["genres"])
    model = make_recommender(include="mood").fit(crowd[:600])
    picks = recommend(model, films[240:], 5, seen=fan_of("Horror").join(films["mood"]))
    assert of_genre(NEW.loc[picks.index], "Horror").sum() >= 4


def test_the_ranker_and_its_splitter_can_be_replaced():
    ranker = make_pipeline(SimpleImputer(), GaussianNB())
    model = make_recommender().set_params(
        model__ranker=ranker, model__cv=PersonSplit(2)
    )
    assert np.isfinite(model.fit(FEW).predict(FEW[:30])).all()


def test_the_default_is_rebuilt_by_hand(small):
    weights = {"genres": 0.55, "directors": 0.35, "writers": 0.6, "cast": 0.8}
    weights |= {
        "studios": 0.35,
        "countries": 0.2,
        "languages": 0.2,
        "certificate": 0.15,
    }
    weights |= {"collection": 0.35, "synopsis": 0.3, "title": 0.3}
    features = skfilm.FilmFeatures(
        [(c, skfilm.HashedNames(c in ("synopsis", "title")), c) for c in weights],
        transformer_weights=weights,
        sparse_threshold=1.0,
    )
    odds = LogisticRegression(solver="newton-cholesky", tol=1e-8)
    by_hand = make_pipeline(
        skfilm.RatingColumns(),
        skfilm.FilmRecommender(
            features,
            columns=skfilm.FilmColumns(
                include=["title", "rating", "votes"], match_names=False
            ),
            collaborative=skfilm.LowRankEASE(),
            neighbours=skfilm.NeighbourVotes(),
            ranker=make_pipeline(SimpleImputer(), StandardScaler(), odds),
        ),
    )
    pairs = FILMS.assign(user=2)
    np.testing.assert_allclose(
        by_hand.fit(FEW).predict(pairs), small.predict(pairs), 1e-4
    )


@pytest.mark.parametrize(
    ("ratings", "message"),
    [
        (FEW.drop(columns="user"), "many people's ratings"),
        (FEW[FEW["user"] == 1], "make_personal_regressor"),
        (FEW.drop(columns=["imdb_id", "title"]), "a 'title' or an 'imdb_id'"),
        (FEW.assign(user_rating=FEW["user_rating"][3:]), "3 of 160 ratings have no"),
        (FEW.assign(rated_on="last week"), "'rated_on' holds 'last week'"),
        (FEW.groupby("user").head(1), "nothing to learn"),
    ],
)
def test_bad_ratings_are_named_and_leave_no_model(ratings, message):
    model = make_recommender()
    with pytest.raises(ValueError, match=message):
        model.fit(ratings)
    with pytest.raises(NotFittedError):
        recommend(model, FILMS, seen=FILMS[:3])


@pytest.mark.parametrize(
    ("seen", "message"),
    [
        (None, "seen="),
        (FEW, "8 people"),
        (["Home Video"], "such as 'Home Video'"),
    ],
)
def test_a_person_who_cannot_be_known_is_an_error(small, seen, message):
    with pytest.raises(ValueError, match=message):
        recommend(small, FILMS, seen=seen)


def test_rounding_error_is_no_signal():
    # Two clubs that watch in step, so the crowd says nothing of a held-out film.
    films = FILMS[:40].assign(rated_on=pd.date_range("2020", periods=40))
    crowd = pd.concat(
        films[p % 2 :: 2].assign(user=p, user_rating=9) for p in range(30)
    )
    pairs = films.assign(user=0)
    first, second = (
        make_recommender()
        .set_params(model__collaborative__random_state=seed)
        .fit(crowd)
        .predict(pairs)
        for seed in (0, 1)
    )
    np.testing.assert_allclose(first, second, atol=1e-3)
