from ._box_office import plot_backtest as plot_backtest
from ._box_office import plot_forecasts as plot_forecasts
from ._box_office import plot_slate as plot_slate
from ._emotions import plot_emotions as plot_emotions
from ._film_map import plot_film_map as plot_film_map
from ._genres import plot_genre_scores as plot_genre_scores
from ._history import plot_history as plot_history
from ._importance import plot_importance as plot_importance
