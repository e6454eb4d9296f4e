import itertools
import socket
from functools import partial

import numpy as np
import pandas as pd
import pytest

from skfilm import make_box_office_regressor
from skfilm.datasets import fetch_films, make_films, read_films
from tests.datasets.fetching.wikibase import N_GENERATED


@pytest.fixture(scope="module")
def films(oxigraph, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    return fetch_films(2020, oxigraph, data_home=home, verbose=False)


@pytest.fixture(scope="module")
def by_title(films):
    return films.set_index("title")


@pytest.fixture
def fetch(server, oxigraph, tmp_path, waits):
    """Fetch through the server that can be made to fail."""
    server.upstream = oxigraph
    return partial(fetch_films, endpoint=server.url, data_home=tmp_path, verbose=False)


def cells(film, *columns):
    return [None if pd.isna(film[column]) else film[column] for column in columns]


def test_credits(by_title):
    film = by_title.loc['Night "Ferry"']
    assert film["directors"] == ["Bo Lund"]
    assert film["writers"] == ["Wang Ming"]
    assert film["cast"] == ["Zoë Vale", "Ann Roth, Jr."]
    assert film["studios"] == ["Lantern Studios"]
    assert film["genres"] == ["Comedy", "Romance", "Sci-Fi"]
    assert film["countries"] + film["languages"] == ["France", "French"]
    assert cells(film, "imdb_id", "certificate", "runtime") == [
        "tt0000123",
        "PG-13",
        120,
    ]


def test_an_animated_film_with_no_english_name(by_title):
    film = by_title.loc["紙の月"]
    assert (film["genres"], film["cast"]) == (["Animation"], ["Zoë Vale"])
    assert pd.isna(film["imdb_id"])


@pytest.mark.parametrize(
    ("title", "revenue", "us_gross"),
    [
        ("World and US", 90e6, 40e6),
        ("US preferred", 90e6, 40e6),
        ("World corrected", 90e6, None),
        ("World deprecated", 90e6, None),
        ("World over time", 90e6, None),
        ("No place", 90e6, 40e6),
        ("US only", None, 40e6),
        ("US twice", None, 40e6),
        ("World opening only", None, 40e6),
        ("France only", None, None),
        ("In euros", None, None),
        ("In millions", None, None),
        ("Unknown gross", None, None),
        ("Entered twice", 7e6, None),
    ],
)
def test_revenue_is_the_worldwide_gross_in_dollars(by_title, title, revenue, us_gross):
    assert cells(by_title.loc[title], "revenue", "us_gross") == [revenue, us_gross]


def test_budgets(by_title):
    titles = ["Budget range", "Budget in euros", "Budget in both"]
    np.testing.assert_array_equal(by_title["budget"][titles], [175e6, np.nan, 9e6])


@pytest.mark.parametrize(
    ("title", "day"),
    [
        ("Year only", None),
        ("Month only", None),
        ("New Year's Day", "2020-01-01"),
        ("Year and day", "2020-12-31"),
        ("Two countries", "2020-11-04"),
        ("Festival first", "2021-03-05"),
        ("Festival only", "2020-09-10"),
        ("Postponed", "2020-09-30"),
    ],
)
def test_dates(by_title, title, day):
    expected = [2020, day and pd.Timestamp(day)]
    assert cells(by_title.loc[title], "year", "release_date") == expected


def test_which_films_are_listed(films, fetch):
    left_out = {"A short", "Obscure", "Restored", "Decade only", "Undated", "Storm"}
    assert left_out.isdisjoint(films["title"])
    assert "Obscure, with a gross" in set(films["title"])
    every = fetch([2021, 2020, 1999, 2020], min_sitelinks=0)
    added = every[~every["title"].isin(films["title"])].set_index("title")
    assert added["year"].to_dict() == {"Storm": 1999, "Restored": 1999, "Obscure": 2020}
    assert len(every) == len(films) + 3
    assert pd.isna(added["release_date"]["Restored"])
    assert not added["sequel"]["Storm"]


@pytest.mark.parametrize(
    ("title", "collection"),
    [
        ("Storm II", "Storm"),
        ("Drizzle", "Weather Universe"),
        ("Acclaimed", None),
        ("House style", None),
    ],
)
def test_only_franchises_are_collections(by_title, title, collection):
    expected = [collection, collection is not None]
    assert cells(by_title.loc[title], "collection", "sequel") == expected


def test_a_year_with_no_films_has_the_same_columns(films, fetch):
    pd.testing.assert_frame_equal(fetch(1950), films[:0])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_table_trains_a_forecaster(films, fetch):
    past = fetch(2010)
    generated = make_films(N_GENERATED, random_state=0).set_index("imdb_id")
    assert len(past) == N_GENERATED
    np.testing.assert_allclose(past["revenue"], generated["revenue"][past["imdb_id"]])
    assert read_films(past)["cast"].tolist() == past["cast"].tolist()
    model = make_box_office_regressor().fit(past, past["revenue"])
    assert (model.predict(films) > 0).all()


@pytest.mark.parametrize("fault", ["cut short", "dropped", "web page", 500, 504])
def test_a_query_that_times_out_is_split(films, fetch, server, fault):
    # The list of films, and then their names, each come in two halves.
    server.faults = iter([fault, None, None, fault])
    pd.testing.assert_frame_equal(fetch(2020, n_retries=0), films)
    sizes = [len(request.body) for request in server.seen]
    assert max(sizes[4:6]) < 0.7 * sizes[3]


def test_a_silent_server_is_given_up_on(films, fetch, server):
    server.faults = iter(["silence"])
    pd.testing.assert_frame_equal(fetch(2020, timeout=1), films)


def test_a_busy_server_is_waited_for(films, fetch, server, waits):
    server.faults = iter([(429, 17), 503, 503])
    pd.testing.assert_frame_equal(fetch(2020, contact="me@example.org"), films)
    assert waits == [17, 2, 4]
    assert len({request.body for request in server.seen[:4]}) == 1
    agent = server.seen[0].headers["User-Agent"]
    assert agent.startswith("skfilm/")
    assert agent.endswith(" (me@example.org)")


@pytest.mark.parametrize(
    ("fault", "n_requests", "message"),
    [
        (403, 1, "403"),
        ((429, 7200), 1, "in 7,200 seconds"),
        (429, 3, "429"),
        ("cut short", 6, "cut off"),
    ],
)
def test_a_lasting_failure_is_an_error(fetch, server, fault, n_requests, message):
    server.faults = itertools.repeat(fault)
    with pytest.raises(OSError, match=message):
        fetch(2020, n_retries=2)
    assert len(server.seen) == n_requests


def test_a_closed_port_is_an_error(fetch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(OSError, match=f"Could not fetch from {url}"):
            fetch(2020, endpoint=url)


def test_a_stopped_fetch_goes_on_and_is_then_saved(films, fetch, server):
    server.faults = iter([None, None, 403])
    with pytest.raises(OSError, match="403"):
        fetch(2020)
    with pytest.raises(OSError, match="download_if_missing is False"):
        fetch(2020, download_if_missing=False)
    for _ in range(2):
        pd.testing.assert_frame_equal(fetch(2020), films)
    bodies = [request.body for request in server.seen]
    assert len(bodies) == len(set(bodies)) + 1


def test_damaged_and_old_replies_are_fetched_again(films, fetch, server, tmp_path):
    fetch(2020)
    n_queries = len(server.seen)
    saved = next(tmp_path.rglob("*.json"))
    saved.write_bytes(saved.read_bytes()[:-1])
    pd.testing.assert_frame_equal(fetch(2020), films)
    assert len(server.seen) == n_queries + 1

    unused = saved.with_stem("unused")
    unused.write_text("[]")
    fetch(2020, max_age_days=0)
    assert len(server.seen) == 2 * n_queries + 1
    assert not unused.exists()


def test_an_old_copy_serves_when_the_service_is_down(fetch, server):
    saved = fetch([1999, 2020])
    server.faults = itertools.repeat(503)
    with pytest.warns(UserWarning, match="Using the copy saved on") as warned:
        pd.testing.assert_frame_equal(fetch([1999, 2020], max_age_days=0), saved)
    assert len(warned) == 1


@pytest.mark.parametrize("years", ["2020", 20, 2020.5, [], [2020, None], range(2020)])
def test_bad_years_are_refused_before_any_request(fetch, server, years):
    with pytest.raises(ValueError, match="years must be whole numbers"):
        fetch(years)
    assert not server.seen
