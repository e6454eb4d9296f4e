import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skfilm import TrackRecord

NAMES = st.lists(st.sampled_from("ABCD"), max_size=3)
REVENUE = st.floats(1e2, 1e9)


@st.composite
def film_tables(draw):
    """Crowded tables, with shared days, year-only films and undated ones."""
    rows = []
    for _ in range(draw(st.integers(2, 14))):
        date = pd.Timestamp("2000-11-01") + pd.Timedelta(
            days=10 * draw(st.integers(0, 45))
        )
        known = draw(st.sampled_from(["date", "date", "date", "year", "nothing"]))
        rows.append(
            {
                "release_date": date if known == "date" else pd.NaT,
                "year": np.nan if known == "nothing" else date.year,
                "cast": draw(NAMES),
                "studios": draw(NAMES),
                "collection": draw(st.sampled_from([None, "X", "Y"])),
                "revenue": draw(REVENUE),
            }
        )
    return pd.DataFrame(rows)


def may_see(films, source, margin):
    """Tell which films opened surely and long enough after the source film."""
    film = films.iloc[source]
    if np.isnan(film["year"]):
        return np.zeros(len(films), dtype=bool)
    opened = film["release_date"]
    if pd.isna(opened):
        opened = pd.Timestamp(year=int(film["year"]), month=12, day=31)
    by_date = films["release_date"] > opened + pd.Timedelta(days=margin)
    by_year = films["release_date"].isna() & (films["year"] > film["year"])
    return (by_date | by_year).to_numpy()


def record(films, y, **parameters):
    step = TrackRecord(**parameters).set_output(transform="pandas")
    return step.fit_transform(pd.DataFrame(films), y)


@given(film_tables(), st.data(), REVENUE, st.sampled_from([0, 30, 90]))
def test_a_result_reaches_only_later_films(films, data, new_revenue, margin):
    source = data.draw(st.integers(0, len(films) - 1))
    changed = films["revenue"].mask(films.index == source, new_revenue)
    blind = ~may_see(films, source, margin)
    step = TrackRecord(target_transform="log", margin_days=margin)

    before, after = (step.fit_transform(films, y) for y in (films["revenue"], changed))
    np.testing.assert_array_equal(before[blind], after[blind])

    blind &= films["year"].notna()  # In transform, an undated film comes last.
    before, after = (
        step.fit(films, y).transform(films) for y in (films["revenue"], changed)
    )
    np.testing.assert_array_equal(before[blind], after[blind])


@given(film_tables(), st.data())
def test_a_record_is_what_the_earlier_films_alone_give(films, data):
    row = data.draw(st.integers(0, len(films) - 1))
    earlier = films[[may_see(films, source, 30)[row] for source in range(len(films))]]
    step = TrackRecord(["cast", "studios", "collection"], target_transform="log")
    among_all = step.fit_transform(films, films["revenue"])[[row]]
    alone = step.fit(earlier, earlier["revenue"]).transform(films.iloc[[row]])
    np.testing.assert_allclose(among_all, alone, atol=1e-9)


@given(film_tables(), st.randoms())
def test_row_order_does_not_matter(films, random):
    shuffled = films.loc[random.sample(list(films.index), len(films))]
    pd.testing.assert_frame_equal(
        record(shuffled, shuffled["revenue"]).sort_index(),
        record(films, films["revenue"]),
    )


def test_statistics_of_a_worked_example():
    films = {"year": [2000, 2000, 2001, 2002], "cast": ["A", "B", "A", "B|A|New"]}
    last = record(films, [8, 2, 5, 0], half_life=1e9).iloc[-1]
    # The average is 5: A has made +3 and 0, B has made -3.
    expected = {
        "mean": (-1.5 + 1 + 0) / 3,
        "pooled": 0,
        "lead": -1.5,
        "strongest": 1,
        "weakest": -1.5,
        "best": 3,
        "latest": -1.5,
        "experience": np.log(2 * 3) / 3,
        "known": 2 / 3,
        "idle_years": 0,
    }
    assert last.rename(lambda name: name[5:]).to_dict() == pytest.approx(
        expected, abs=1e-6
    )


def test_the_margin_and_the_same_day():
    dates = ["2000-01-01", "2000-01-01", "2000-01-31", "2000-02-01"]
    films = {"release_date": dates, "cast": ["A"] * 4}
    assert record(films, [1, 2, 3, 4])["cast_known"].tolist() == [0, 0, 0, 1]
    assert record(films, [1, 2, 3, 4], margin_days=0)["cast_known"].tolist() == [
        0,
        0,
        1,
        1,
    ]


def test_recent_results_count_for_more():
    films = {"year": [1990, 1990, 2005, 2005, 2006, 2006], "cast": list("ABABAB")}
    faded, rising = record(films, [9, 1, 1, 9, 0, 0])["cast_mean"].iloc[-2:]
    assert faded < 0 < rising


def test_an_undated_film_gives_nothing_and_comes_last():
    films = pd.DataFrame({"year": [2000, None, 2001], "cast": ["A", "A|B", "B"]})
    assert record(films, [1, 2, 3])["cast_known"].tolist() == [0, 0, 0]
    step = TrackRecord().set_output(transform="pandas").fit(films, [1, 2, 3])
    assert step.transform(films)["cast_known"].tolist() == [0, 1, 0]


def test_a_first_film_is_the_same_without_its_collection():
    films = pd.DataFrame({"year": [2000, 2001, 2003], "collection": [None, "X", "X"]})
    records = record(films, [1, 9, 5])
    without = record(films.assign(collection=[None, None, "X"]), [1, 9, 5])
    assert records.iloc[1].equals(without.iloc[1])
    assert records["collection_mean"].iloc[2] > 0
    assert record(films.assign(sequel=False), [1, 9, 5])["collection_known"].sum() == 0


def test_results_relative_to_budget():
    films = {
        "year": [2000, 2000, 2001],
        "cast": list("ABA"),
        "budget": [1e8, 1e5, None],
    }
    revenue = [5e7, 1e7, 1]
    plain = record(films, revenue, target_transform="log")
    relative = record(films, revenue, target_transform=np.log, relative_to="budget")
    assert relative["cast_mean"].iloc[2] < 0 < plain["cast_mean"].iloc[2]


@pytest.mark.parametrize(
    ("films", "y", "parameters", "message"),
    [
        ({"cast": ["A"]}, [1], {}, "'release_date' or 'year'"),
        ({"year": [2000]}, [1], {}, "columns="),
        ({"year": [2000], "cast": ["A"]}, None, {}, "requires y"),
        ({"year": [2000], "cast": ["A"]}, [0], {"target_transform": "log"}, "positive"),
        ({"year": [2000], "cast": ["A"]}, [1], {"margin_days": -1}, "margin_days"),
        ({"year": [2000], "cast": ["A"]}, [1], {"columns": ["crew"]}, "lacks.*crew"),
    ],
)
def test_bad_input(films, y, parameters, message):
    with pytest.raises(ValueError, match=message):
        record(films, y, **parameters)
