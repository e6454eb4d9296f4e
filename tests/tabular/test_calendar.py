import pandas as pd
import pytest

from skfilm import ReleaseCalendar


def calendar(*dates):
    films = pd.DataFrame({"title": "Up", "release_date": dates})
    return ReleaseCalendar().set_output(transform="pandas").fit_transform(films)


@pytest.mark.parametrize(
    ("date", "columns"),
    [
        ("2015-11-26", ["autumn", "thursday", "near_thanksgiving"]),
        ("2021-05-31", ["spring", "monday", "near_memorial_day"]),
        ("2016-03-27", ["spring", "sunday", "near_easter"]),
        ("1975-09-01", ["autumn", "monday", "near_labor_day"]),
        ("1960-07-04", ["summer", "monday", "near_independence_day"]),
        ("2030-12-25", ["winter", "wednesday", "near_christmas"]),
    ],
)
def test_holidays(date, columns):
    row = calendar(date).iloc[0]
    assert row.index[row == 1].tolist() == columns


def test_new_year_is_near_last_christmas():
    assert calendar("2016-01-01")["near_christmas"][0] == 0.5


def test_no_date_gives_zeros():
    assert not calendar(None, None).to_numpy().any()
    assert calendar(None, "2016-01-01").any(axis=1).tolist() == [False, True]
