"""Save models, with their inputs and results. Run inside a checkout of version 0.1."""

import pickle
import shutil
import sys
from pathlib import Path

import joblib
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV

import skfilm
from skfilm.datasets import make_films, make_pictures
from skfilm.model_selection import TemporalSplit
from tests.common.cases import all_cases
from tests.common.cases.ratings import fitted_crowd
from tests.common.cases.text import model_folder
from tests.common.outputs import output

folder = Path(sys.argv[1])
films = make_films(200)
past, later = films[:170], films[170:]
genres = skfilm.MultiLabelBinarizer().fit_transform(past["genres"])


def write(name, model, X, **options):
    joblib.dump(model, folder / f"{name}.joblib", **options)
    result = None if X is None else output(model, X)
    (folder / f"{name}.result").write_bytes(pickle.dumps((X, result)))


def brief(model):
    epochs = [name for name in model.get_params() if name.endswith("epochs")]
    return model.set_params(**dict.fromkeys(epochs, 2))


for case in all_cases():
    if "box_office" not in case.name:
        (folder / case.name).mkdir()
        X, y = case.data(folder / case.name)
        write(case.name, case.make().fit(X, y), X)

is_hit = past["revenue"] > 2e7
for stage in ("development", "preproduction"):
    model = skfilm.make_box_office_regressor(stage).fit(past, past["revenue"])
    write(f"box_office_regressor-{stage}", model, later, compress=3)
model = skfilm.make_box_office_classifier().fit(past, is_hit)
write("box_office_classifier", model, later)
for network in ("base", "rnn", "base+rnn"):
    model = brief(skfilm.make_box_office_classifier(recipe="paper", network=network))
    write(f"paper_classifier-{network}", model.fit(past, is_hit), later)
model = brief(skfilm.make_box_office_regressor(recipe="paper", network="base+rnn"))
write("box_office_regressor-paper", model.fit(past, past["revenue"]), later)
write("unfitted", skfilm.make_box_office_regressor("development"), None)

# The manual's ways of changing a system: a search, a dropped branch, an added column.
screens = films.assign(screens=films["revenue"] ** 0.5)
model = skfilm.make_box_office_regressor(memory=str(folder / "cache")).set_params(
    columns__include=["screens"],
    model__features__text="drop",
    model__features__history__shrinkage=2.5,
    model__learner__n_estimators=50,
    model__half_life=9,
)
model["model"].features.transformers.append(("screens", "passthrough", ["screens"]))
search = GridSearchCV(model, {"model__learner__C": [0.9]}, cv=TemporalSplit(1))
write("box_office_search", search.fit(screens[:170], past["revenue"]), screens[170:])
model = skfilm.make_box_office_regressor().set_params(model__learner=Ridge(30))
write("box_office_regressor-ridge", model.fit(past, past["revenue"]), later)

# Systems with encoders, whose models and training posters are then deleted.
posters = folder / "posters"
posters.mkdir()
paths = [str(posters / f"{n}.png") for n in range(200)]
for picture, path in zip(make_pictures(200, size=16)[0], paths, strict=True):
    picture.save(path)
shown = films.assign(poster=paths)
encoders = {
    "text_encoder": skfilm.SentenceEncoder(model_folder()),
    "poster_encoder": skfilm.ImageEmbedder("simple", image_size=16),
}
model = skfilm.make_genre_classifier(**encoders).fit(shown[:170], genres)
write("genres-encoders", model, shown[170:])
model = skfilm.make_genre_classifier(text_encoder=TfidfVectorizer())
write("genres-vectorizer", model.fit(past["synopsis"], genres), later["synopsis"])
model = skfilm.make_box_office_regressor(**encoders).fit(shown[:170], past["revenue"])
write("box_office_regressor-encoders", model, shown[170:])
stars = (past["rating"] / 2).round()
model = skfilm.make_personal_regressor(
    fitted_crowd(), text_encoder=encoders["text_encoder"]
)
write("make_personal_regressor-encoder", model.fit(past, stars), later)
for path in paths[:170]:
    Path(path).unlink()
shutil.rmtree(model_folder())
Path(model_folder()).mkdir()

marked = past.assign(cast=np.resize(["राम|आशा", "バク|Zoë", "ガク|Bo"], 170))
model = skfilm.GraphNode2Vec(random_state=0).fit(marked[["cast"]])
write("graph-marked_names", model, marked[["cast"]])
model = skfilm.KerasRNNRegressor(cell="lstm", epochs=2, random_state=0)
write("lstm", model.fit(past["synopsis"], past["rating"]), later["synopsis"])
