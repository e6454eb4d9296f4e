import numpy as np
import pytest
from sklearn.metrics import root_mean_squared_error as rmse

from skfilm import make_personal_regressor, make_rating_regressor
from skfilm.inspection import chance_above, recommend
from tests.common.cases.ratings import paper_crowd


@pytest.fixture(scope="module")
def published(films):
    model = make_rating_regressor("paper", network="word2vec")
    return model.fit(films[:500], films["rating"][:500])


@pytest.mark.parametrize("network", ["autoencoder", "rnn"])
def test_each_network_learns_from_synopsis_and_genres(films, network):
    model = paper_crowd(network).set_params(model__epochs=15)
    model.set_output(transform="pandas").fit(films[:500], films["rating"][:500])
    assert model["columns"].columns_ == ["synopsis", "genres"]
    assert model.score(films[500:], films["rating"][500:]) > 0.1


def test_the_mean_word_vector_sits_beside_the_genres(published, films):
    assert published["model"].n_features_in_ == 300 + 8
    assert published.score(films[500:], films["rating"][500:]) > 0.1


def test_transfer_fine_tunes_a_copy(published, films, viewer):
    new, before = films[500:], published.predict(films[500:])
    stars = viewer / 2
    person = make_personal_regressor(published).fit(films[:500], stars[:500])
    predicted = person.predict(new)

    assert rmse(stars[500:], predicted) < 0.9 * stars[500:].std()
    assert stars.min() <= predicted.min() < predicted.max() <= stars.max()
    np.testing.assert_allclose(person["model"].crowd.predict(new), before, atol=1e-5)
    assert np.corrcoef(chance_above(person, new, 3), predicted)[0, 1] > 0.9
    picks = films.loc[recommend(person, films, 5).index]
    assert all("Horror" in genres for genres in picks["genres"])


def test_transfer_needs_what_the_network_reads(published, films, viewer):
    with pytest.raises(ValueError, match="'synopsis' and 'genres'"):
        make_personal_regressor(published).fit(films[["directors", "rating"]], viewer)


@pytest.mark.slow
def test_included_columns_of_both_kinds_are_read(films):
    films = films.assign(preview=films["rating"].where(films.index % 5 > 0))
    model = make_rating_regressor(
        "paper", network="word2vec", include=["preview", "directors"]
    ).set_params(features__text="drop")
    model.fit(films[:500], films["rating"][:500])
    assert model.score(films[500:], films["rating"][500:]) > 0.6
    assert any("own__directors" in name for name in model[:-1].get_feature_names_out())


def test_an_unknown_network_is_named():
    with pytest.raises(ValueError, match="'lstm'"):
        make_rating_regressor("paper", network="lstm")
