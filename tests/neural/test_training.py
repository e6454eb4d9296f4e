import gc
import pickle
import subprocess
import sys
import weakref

import numpy as np
import pytest
from sklearn.metrics import mean_squared_error

from skfilm import KerasDenseRegressor
from skfilm.neural._backend import keras

X = np.random.default_rng(0).normal(size=(100, 20))
y = X[:, 0] + np.random.default_rng(1).normal(size=100)
y = (y - y.mean()) / y.std()


class BatchCounter(keras.callbacks.Callback):
    def __init__(self, stop_after=None):
        super().__init__()
        self.batches, self.stop_after = [], stop_after

    def on_train_batch_end(self, batch, logs=None):
        self.batches.append(batch)
        self.model.stop_training = len(self.batches) == self.stop_after


def test_the_loop_takes_the_steps_of_model_fit():
    ours = KerasDenseRegressor((8,), l2=0.01, epochs=1, batch_size=100, learning_rate=0)
    theirs = pickle.loads(pickle.dumps(ours.fit(X, y))).model_
    ours.set_params(warm_start=True, epochs=5, learning_rate=0.01).fit(X, y)
    theirs.compile(keras.optimizers.Adam(0.01), "mse")
    history = theirs.fit(X, y, batch_size=100, epochs=5, verbose=0).history
    np.testing.assert_allclose(ours.history_["loss"][1:], history["loss"], rtol=1e-4)
    np.testing.assert_allclose(ours.predict(X), theirs(X).numpy()[:, 0], atol=1e-4)


def test_the_loss_covers_every_row_once():
    model = KerasDenseRegressor(epochs=1, batch_size=33, learning_rate=0).fit(X, y)
    assert model.history_["loss"] == [
        pytest.approx(mean_squared_error(y, model.predict(X)), rel=1e-4)
    ]


# Keras's scheduler reads the rate in a way that NumPy 2 deprecates.
@pytest.mark.filterwarnings("ignore:__array__ implementation:DeprecationWarning")
def test_callbacks_steer_the_rate_and_add_to_the_history():
    halve = keras.callbacks.LearningRateScheduler(lambda epoch, rate: rate / 2)
    optimizer = keras.optimizers.SGD(0.08, momentum=0.9)
    model = KerasDenseRegressor(epochs=3, optimizer=optimizer, callbacks=[halve])
    assert model.fit(X, y).history_["learning_rate"] == pytest.approx(
        [0.04, 0.02, 0.01]
    )
    assert not optimizer.built
    assert halve.model is None


def test_a_batch_callback_sees_every_batch_and_changes_no_result():
    counter = BatchCounter()
    model = KerasDenseRegressor(epochs=2, dropout=0.5, random_state=0)
    expected = model.fit(X, y).predict(X)
    model.set_params(callbacks=[counter]).fit(X, y)
    assert counter.batches == [0, 1, 2, 3] * 2
    np.testing.assert_allclose(model.predict(X), expected, atol=1e-4)


def test_a_batch_callback_can_stop_training():
    counter = BatchCounter(stop_after=6)
    assert KerasDenseRegressor(callbacks=[counter]).fit(X, y).current_epoch == 2
    assert len(counter.batches) == 6


def test_each_random_state_object_is_its_own_seed(capsys):
    first, second = (
        KerasDenseRegressor(
            epochs=1, random_state=np.random.RandomState(seed), verbose=True
        )
        .fit(X, y)
        .predict(X)
        for seed in (0, 1)
    )
    assert not np.allclose(first, second)
    assert "1/1" in capsys.readouterr().err


def test_a_discarded_model_is_freed_with_its_weights():
    model = KerasDenseRegressor(epochs=1, validation_fraction=0.1).fit(X, y)
    model.predict(X)
    weights = weakref.ref(model.model_.weights[0].value.handle)
    del model
    gc.collect()
    assert weights() is None


MANY_FITS = """
import resource
import numpy as np
from skfilm import KerasDenseRegressor

X = np.random.default_rng(0).normal(size=(40, 2000))
for fit in range(1, 61):
    KerasDenseRegressor((250,), epochs=1).fit(X, X[:, 0]).predict(X)
    if fit in (20, 60):
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs the resource module")
def test_many_fits_are_silent_and_keep_memory_flat():
    run = subprocess.run(
        [sys.executable, "-c", MANY_FITS], capture_output=True, text=True, check=True
    )
    early, late = map(int, run.stdout.split())
    assert run.stderr == ""
    assert late < 1.08 * early  # Keeping the 40 models would add a quarter.
