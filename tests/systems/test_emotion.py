import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

from skfilm import ImageEmbedder, make_emotion_classifier, make_genre_classifier
from skfilm.datasets import make_films, make_pictures


def test_the_default_learns_and_can_be_scored_by_top_k():
    pictures, emotions = make_pictures(96, size=32)
    model = make_emotion_classifier(backbone="simple")
    scores = cross_val_score(model, pictures, emotions, cv=2, scoring="top_k_accuracy")
    assert scores.mean() > 0.8


def test_an_unknown_recipe():
    with pytest.raises(ValueError, match="recipe='best'"):
        make_emotion_classifier("best")


def test_a_film_system_learns_from_posters(tmp_path):
    films = make_films(80)[["synopsis"]]
    pictures, emotions = make_pictures(80, size=32)
    films["poster"] = [str(tmp_path / f"{row}.png") for row in range(80)]
    for picture, path in zip(pictures, films["poster"], strict=True):
        picture.save(path)
    films.loc[films.index[:2], "poster"] = ["", None]
    reddish = np.isin(emotions, ["angry", "blush", "joy"])
    genres = np.column_stack([reddish, ~reddish]).astype(int)

    model = make_genre_classifier(poster_encoder=ImageEmbedder("simple"))
    assert model.fit(films[:56], genres[:56]).score(films[56:], genres[56:]) > 0.8
