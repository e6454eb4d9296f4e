import pickle

import numpy as np
import pytest
from scipy import sparse

from skfilm import Autoencoder

PATTERNS = np.random.default_rng(0).random((4, 30)) < 0.3
ROWS = sparse.csr_array(np.tile(PATTERNS, (25, 1)))


@pytest.fixture(scope="module")
def fitted():
    return Autoencoder(
        4, epochs=60, learning_rate=0.05, validation_fraction=0.2, random_state=0
    ).fit(ROWS)


def test_the_code_is_enough_to_rebuild_the_input(fitted):
    codes = fitted.transform(PATTERNS)
    assert codes.shape == (4, 4)
    np.testing.assert_array_equal(fitted.inverse_transform(codes) > 0.5, PATTERNS)
    assert fitted.history_["val_loss"][-1] < fitted.history_["val_loss"][0] / 10


def test_a_restored_copy_goes_on_training_its_encoder(fitted):
    restored = pickle.loads(pickle.dumps(fitted))
    before = restored.transform(PATTERNS)
    restored.set_params(warm_start=True, epochs=1).fit(~PATTERNS)
    assert not np.allclose(restored.transform(PATTERNS), before)


def test_dropout_acts_only_in_training():
    model = Autoencoder(8, dropout=0.5, epochs=1, random_state=0).fit(ROWS)
    assert (model.transform(ROWS) > 0).all()


def test_a_code_of_the_wrong_width_is_refused(fitted):
    with pytest.raises(ValueError, match="a code has 4"):
        fitted.inverse_transform(PATTERNS)


def test_it_is_no_predictor(fitted):
    assert not any(hasattr(fitted, name) for name in ("predict", "score"))
