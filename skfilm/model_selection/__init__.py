"""Testing a model only on films later than those it learnt from."""

from skfilm.model_selection._backtest import Backtest, backtest
from skfilm.model_selection._split import TemporalSplit, temporal_train_test_split

__all__ = ["Backtest", "TemporalSplit", "backtest", "temporal_train_test_split"]
