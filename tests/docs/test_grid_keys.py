import re

import skfilm

SYSTEMS = {
    "default box office; default ratings": lambda: [
        skfilm.make_box_office_regressor(),
        skfilm.make_box_office_classifier(),
        skfilm.make_rating_regressor(),
    ],
    "paper box-office regressor": lambda: [
        skfilm.make_box_office_regressor(recipe="paper")
    ],
    "paper box-office classifier": lambda: [
        skfilm.make_box_office_classifier(recipe="paper")
    ],
    "paper ratings": lambda: [skfilm.make_rating_regressor("paper")],
    "personal ratings": lambda: [skfilm.make_personal_regressor()],
    "genres": lambda: [skfilm.make_genre_classifier()],
}


def test_the_manuals_grid_keys_exist(pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "composing.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| ([a-z][^|]*) \| (`\w+__.*)$", page, re.MULTILINE))
    assert rows.keys() == SYSTEMS.keys()
    for name, cells in rows.items():
        for model in SYSTEMS[name]():
            assert set(re.findall(r"`(\w+)`", cells)) <= model.get_params().keys()
