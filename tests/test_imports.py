import ast
import importlib
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import skfilm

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


# A package may import those of its own rank or lower, and none that isn't listed.
RANKS = {
    "table": 0,
    "neural": 1,
    "pretrained": 1,
    "tabular": 2,
    "text": 2,
    "graph": 2,
    "image": 2,
    "learners": 2,
    "compose": 3,
    "systems": 4,
}
PACKAGE = Path(skfilm.__file__).parent


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("package", RANKS)
def test_imports_point_one_way(package):
    upward = [
        f"{path.name} imports {name}"
        for path in (PACKAGE / package).rglob("*.py")
        for name in imports(path)
        if name.startswith("skfilm.")
        and not name.startswith("skfilm._")
        and RANKS.get(name.split(".")[1], 99) > RANKS[package]
    ]
    assert upward == []


def test_the_loose_helpers_import_no_package():
    names = [name for path in PACKAGE.glob("_*.py") for name in imports(path)]
    assert [name for name in names if re.match(r"skfilm\.[a-z]", name)] == []


def test_systems_are_recipes_from_public_classes():
    for path in (PACKAGE / "systems").glob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        assert not any(isinstance(node, ast.ClassDef) for node in nodes), path
        for name in imports(path):
            module, _, last = name.rpartition(".")
            if module.startswith("skfilm.") and re.match(r"[A-Z]+[a-z]", last):
                is_class = inspect.isclass(
                    getattr(importlib.import_module(module), last)
                )
                assert last in skfilm.__all__ or not is_class, f"{path}: {name}"
