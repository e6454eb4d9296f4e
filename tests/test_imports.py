import subprocess
import sys

HEAVY = {"tensorflow", "keras", "numba", "gensim", "matplotlib"}


def modules_after(code):
    script = f"{code}\nimport sys\nprint(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    return set(run.stdout.split())


def test_importing_skfilm_loads_nothing_heavy():
    assert not modules_after("import skfilm") & (HEAVY | {"sklearn", "pandas"})


def test_default_film_systems_load_no_tensorflow():
    code = """
import skfilm
films = skfilm.datasets.make_films(60)
genres = skfilm.MultiLabelBinarizer().fit_transform(films["genres"])
skfilm.make_box_office_regressor().fit(films, films["revenue"]).predict(films)
skfilm.make_genre_classifier().fit(films, genres).predict(films)
crowd = skfilm.make_rating_regressor().fit(films, films["rating"])
skfilm.make_personal_regressor(crowd).fit(films, films["rating"]).predict(films)
"""
    assert not modules_after(code) & {"tensorflow", "keras", "numba", "gensim"}
