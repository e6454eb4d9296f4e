import re
import shutil

import numpy as np
import pandas as pd
import polars as pl
import pytest

from skfilm import make_box_office_regressor
from skfilm.datasets import make_films
from skfilm.inspection import slate_outcomes, write_report
from skfilm.inspection._wording import format_amount

COLUMNS = ["title", "release_date", "budget", "genres", "studios", "cast"]
PAST = make_films(130)[[*COLUMNS, "revenue"]]
PAST = PAST.assign(title=PAST["title"] + " <u>past</u>")
SCRIPT = "<script>document.title = 'ran'</script>"
SLATE = pd.DataFrame(
    {
        "title": ["<b>", SCRIPT, "{{ 1 + 1 }} 流浪地球", "Long" * 30],
        "release_date": "2021-06-04",
        "budget": [2e7, 6e7, 5e6, 1e7],
        "genres": ["Horror", "Action", "Drama", "Comedy"],
        "cast": ["Actor 1", "<img src=x.png>", "Acttor 12", None],
    },
    index=["a", "a", "b", "c"],
)


@pytest.fixture(scope="module")
def model():
    return make_box_office_regressor().fit(PAST, PAST["revenue"])


@pytest.fixture(scope="module")
def report(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "new" / "slate.html"
    past = pd.concat([PAST, PAST[:1]])
    options = {"title": "<i>Ours</i>", "notes": "<hr> A note", "unit": "€"}
    return path, write_report(model, SLATE, path, past=past, stake=0.25, **options)


def words(path):
    """Return the page's text, without its styles and tags."""
    page = path.read_text(encoding="utf-8").partition("</style>")[2]
    return " ".join(re.sub("<[^>]*>", " ", page).split())


@pytest.mark.filterwarnings("ignore:The table lacks")
def test_it_holds_every_part(model, report):
    path, tables = report
    outcomes = slate_outcomes(model, SLATE, stake=0.25)
    np.testing.assert_allclose(tables["outcomes"].iloc[:, 1:], outcomes.iloc[:, 1:])
    text = words(path)
    for column in ("low", "forecast", "high", "profit"):
        assert all(format_amount(value, "€") in text for value in outcomes[column])
    assert "Budget: €60M" in text
    assert tables["comparables"]["title"].iloc[0].removesuffix(" <u>past</u>") in text
    assert re.search(r"As a slate, all years \d+ ×\d\.\d \d+%", text)
    assert tables["doubtful_cells"]["check"].tolist() == ["repeated film"]
    assert "1 cell deserves a second look" in text
    assert "You pay 25% of the costs" in text
    assert "Acttor 12 (or is it Actor 12?)" in text
    assert not re.search(r"\b(nan|None|NaT)\b", text)


def test_films_with_no_budget_are_named_and_left_out_of_the_profit(tmp_path):
    model = make_box_office_regressor().fit(PAST[:60], PAST["revenue"][:60])
    slate = pl.from_pandas(
        SLATE.assign(title=list("ABCD"), budget=[2e7, None, 12.5, 1e7])
    )
    path = tmp_path / "slate.html"
    outcomes = write_report(model, slate, path, max_films=1, market_change=-0.2)[
        "outcomes"
    ]
    assert outcomes["chance_of_loss"].isna().tolist() == [
        False,
        True,
        True,
        False,
        False,
    ]
    assert outcomes.loc["total", "cost"] == 4.5e7
    text = words(path)
    assert "no budget yet: B." in text
    assert "so they are not used: C." in text
    assert "a market 20% below" in text
    assert "The forecasts are untested" in text
    assert text.count("With nothing decided") == 1


def test_a_model_that_saw_no_budgets_gives_no_chance_of_loss(tmp_path):
    past = PAST[:60].drop(columns=["budget", "title"])
    model = make_box_office_regressor().fit(past, past["revenue"])
    path = tmp_path / "slate.html"
    write_report(model, SLATE.drop(columns="title"), path, unit="admissions")
    text = words(path)
    assert "learnt without budgets" in text
    assert "Amounts are in admissions" in text
    assert "chance of a loss" not in text.lower()


@pytest.mark.parametrize(
    ("films", "name", "message"),
    [
        (SLATE, "slate.csv", "'slate.csv' must end in .html"),
        (SLATE[:0], "slate.html", "slate is empty"),
        (SLATE[["title"]], "slate.html", "none of the columns"),
    ],
)
def test_a_refusal_leaves_the_file_as_it_was(model, films, name, message, tmp_path):
    (tmp_path / name).write_text("mine")
    with pytest.raises(ValueError, match=message):
        write_report(model, films, tmp_path / name)
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.slow
def test_in_a_browser(report):
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "This test needs Chromium: apt install chromium"
    path, tables = report
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        assert page.title() == "<i>Ours</i>"
        assert page.locator("script, img, u, hr").count() == 0

        ranked = tables["outcomes"][:-1].sort_values("forecast", ascending=False)
        assert page.locator("article h3").all_inner_texts() == ranked["title"].tolist()
        dots = [dot.bounding_box()["x"] for dot in page.locator(".ranking .dot").all()]
        assert dots == sorted(dots, reverse=True)
        assert len(set(dots)) == len(SLATE)

        for media, width in (
            ("screen", 1280),
            ("screen", 760),
            ("screen", 360),
            ("print", 688),
        ):
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.locator(".ranking .dot").first.is_visible() == (width > 360)
            assert page.locator("nav").is_visible() == (media == "screen")
        n_pages = len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4")))
        assert 2 <= n_pages <= 5
