"""Write a generated crowd in MovieLens's layout, and a viewer's Letterboxd download."""

import zipfile
from pathlib import Path

import pandas as pd

from skfilm.datasets import make_ratings

films = pd.read_csv("films.csv").rename_axis("movieId").reset_index()
crowd = make_ratings(films, n_people=40)
(folder := Path("ml-latest-small")).mkdir()
tables = {
    "ratings": {
        "userId": crowd["user"],
        "movieId": crowd["movieId"],
        "rating": crowd["user_rating"] / 2,
        "timestamp": crowd["rated_on"].dt.as_unit("s").astype("int64"),
    },
    "movies": {
        "movieId": films["movieId"],
        "title": films["title"] + " (" + films["year"].astype("str") + ")",
        "genres": films["genres"],
    },
}
for name, columns in tables.items():
    pd.DataFrame(columns).to_csv(folder / f"{name}.csv", index=False)

entries = pd.DataFrame(
    {
        "Date": films["release_date"],
        "Name": films["title"],
        "Year": films["year"],
        "Letterboxd URI": "https://boxd.it/" + films["imdb_id"],
        "Rating": films["rating"].round() / 2,
    }
)
rated = entries[entries.index.isin(crowd["movieId"]) & (entries.index < 150)]
rated = pd.concat(
    [rated, rated[:1].assign(Name="Home Video", **{"Letterboxd URI": ""})]
)
unrated = entries.drop(columns="Rating")
with zipfile.ZipFile("letterboxd.zip", "w") as download:
    download.writestr("ratings.csv", rated.to_csv(index=False))
    download.writestr("watched.csv", rated.drop(columns="Rating").to_csv(index=False))
    download.writestr("watchlist.csv", unrated[150:200].to_csv(index=False))
