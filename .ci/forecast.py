"""Check an installed skfilm: its data files are there, and it forecasts."""

from pathlib import Path

import skfilm
from skfilm.datasets import load_films
from skfilm.model_selection import temporal_train_test_split

package = Path(skfilm.__file__).parent
assert package.parent.name == "site-packages", package
assert (package / "py.typed").exists()

past, later = temporal_train_test_split(load_films().dropna(subset="revenue"))
model = skfilm.make_box_office_regressor().fit(past, past["revenue"])
score = model.score(later, later["revenue"])
assert score > 0.4, score
print(f"The installed package forecasts later films with an R² of {score:.2f}.")
