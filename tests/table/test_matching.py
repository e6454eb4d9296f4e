import pandas as pd
import pytest

from skfilm.table._matching import is_seen, match_films

CATALOGUE = pd.DataFrame(
    [
        ("tt0000001", "The Night Ferry", 1950),
        ("tt0000002", "The Night Ferry", 2008),
        ("tt0000003", "Moons & Stars: Été", 2001),
        ("tt0000004", "Twin", 1999),
        ("tt0000005", "Twin", 1999),
        ("tt0000006", "Twin", 2000),
        ("tt0000007", "Twin", 2002),
        ("tt0000003", "Moons & Stars: Été", 2001),
    ],
    columns=["imdb_id", "title", "year"],
    index=[9] * 8,
)


@pytest.mark.parametrize(
    ("film", "position"),
    [
        (("tt0000002", "Another title", 1900), 1),
        (("tt0000099", "The Night Ferry", 2008), -1),
        ((None, "night ferry, THE", 2008), 1),
        ((None, "The Night Ferry", 1951), 0),
        ((None, "The Night Ferry", 1980), -1),
        ((None, "The Night Ferry", None), -1),
        ((None, "Night Ferry", 2008), -1),
        ((None, "Moons and Stars - Ete", None), 2),
        ((None, "Twin", 2000), 5),
        ((None, "Twin", 1999), -1),
        ((None, "Twin", 2001), -1),
        ((None, None, 2000), -1),
    ],
)
def test_match_films(film, position):
    films = pd.DataFrame([film], columns=CATALOGUE.columns)
    assert match_films(films, CATALOGUE).tolist() == [position]


def test_a_release_date_stands_in_for_a_year():
    films = pd.DataFrame({"title": ["Twin"], "release_date": pd.Timestamp(2002, 5, 1)})
    assert match_films(films, CATALOGUE).tolist() == [6]


def test_both_sides_of_a_tie_count_as_seen():
    seen = pd.DataFrame({"title": ["Twin"], "year": [1999]})
    assert is_seen(CATALOGUE, seen).nonzero()[0].tolist() == [3, 4]
