import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import hamming_loss

from skfilm.metrics import label_accuracy


def test_is_one_minus_hamming_loss():
    rng = np.random.default_rng(0)
    truth, predicted = rng.integers(2, size=(2, 30, 5))
    weights = rng.random(30)
    score = label_accuracy(sparse.csr_array(truth), predicted, sample_weight=weights)
    assert score == pytest.approx(
        1 - hamming_loss(truth, predicted, sample_weight=weights)
    )


@pytest.mark.parametrize(
    ("predicted", "message"),
    [([[1]], "shape"), ([[0.9, 0.1]], "y_pred must hold only 0 and 1")],
)
def test_bad_predictions(predicted, message):
    with pytest.raises(ValueError, match=message):
        label_accuracy([[1, 0]], predicted)
