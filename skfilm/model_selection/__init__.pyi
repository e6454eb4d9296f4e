from ._backtest import Backtest as Backtest
from ._backtest import backtest as backtest
from ._person_split import PersonSplit as PersonSplit
from ._slate import as_slate as as_slate
from ._split import TemporalSplit as TemporalSplit
from ._split import temporal_train_test_split as temporal_train_test_split
