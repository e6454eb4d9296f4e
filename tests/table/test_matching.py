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
        ((None, "Night Ferry", 2008), 1),
        ((None, "Night Ferry", 1980), -1),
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


def listing(*films):
    return pd.DataFrame(films, columns=["title", "year"])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The Empire Strikes Back", "Star Wars: Episode V - The Empire Strikes Back"),
        ("Star Wars", "Star Wars: Episode IV - A New Hope"),
        ("Star Wars: The Last Jedi", "Star Wars: Episode VIII - The Last Jedi"),
        ("Dune", "Dune: Part One"),
        ("Glass Onion", "Glass Onion: A Knives Out Mystery"),
        ("Birdman", "Birdman or (The Unexpected Virtue of Ignorance)"),
        ("Dracula", "Bram Stoker's Dracula"),
        ("Twelve Monkeys", "12 Monkeys"),
        ("Se7en", "Seven (a.k.a. Se7en)"),
        ("Das Boot", "Boot, Das (Boat, The)"),
        ("Death Wish II", "Death Wish 2"),
        ("Guardians of the Galaxy 2", "Guardians of the Galaxy Vol. 2"),
        ("Blue Is the Warmest Color", "Blue Is the Warmest Colour"),
        ("Raiders of the Lost Ark", "Indiana Jones and the Raiders of the Lost Ark"),
        (
            "Harry Potter and the Philosopher's Stone",
            "Harry Potter and the Sorcerer's Stone",
        ),
        (
            "Mission: Impossible – Dead Reckoning",
            "Mission: Impossible - Dead Reckoning Part One",
        ),
    ],
)
def test_two_sites_titles_match_in_their_year_and_no_other(one, other):
    for ours, theirs in [(one, other), (other, one)]:
        catalogue = listing((theirs, 1980), (theirs, 2000))
        films = listing((ours, 2000), (ours, 1990))
        assert match_films(films, catalogue).tolist() == [1, -1]


@pytest.mark.parametrize(
    ("one", "other", "years_apart"),
    [
        ("Dune", "Dune: Part Two", 0),
        ("Kill Bill: Vol. 1", "Kill Bill: Vol. 2", 0),
        ("Rocky II", "Rocky III", 0),
        ("Saw", "Saw II", 1),
        ("Rurouni Kenshin", "Rurouni Kenshin: Kyoto Inferno", 1),
        ("The Matrix Reloaded", "The Matrix Revolutions", 0),
        ("Three Colors: Red", "Three Colors: White", 0),
        ("War", "Charlie Wilson's War", 0),
        ("Fear", "The Fear", 1),
        (
            "The Disappearance of Eleanor Rigby: Him",
            "The Disappearance of Eleanor Rigby: Her",
            0,
        ),
    ],
)
def test_sequels_and_namesakes_stay_apart(one, other, years_apart):
    films = listing((one, 2000)), listing((other, 2000 + years_apart))
    assert match_films(*films).tolist() == match_films(*films[::-1]).tolist() == [-1]


def test_a_film_that_is_surely_taken_is_no_other_by_its_likeness():
    films = listing(("Robin Hood: Prince of Thieves", 1991), ("Robin Hood", 1991))
    assert match_films(films, films[1:]).tolist() == [-1, 0]
