"""Write a generated viewer's IMDb exports, from the generated films."""

import pandas as pd

films = pd.read_csv("films.csv")
is_horror = films["genres"].str.contains("Horror")
imdb = pd.DataFrame(
    {
        "Const": films["imdb_id"],
        "Your Rating": (films["rating"] + 2 * is_horror).round().clip(1, 10),
        "Date Rated": films["release_date"],
        "Title": films["title"],
        "Title Type": "Movie",
        "IMDb Rating": films["rating"],
        "Year": films["year"],
        "Genres": films["genres"].str.replace("|", ", "),
        "Num Votes": films["votes"].astype(int),
        "Directors": films["directors"],
    }
)
imdb[:150].to_csv("ratings.csv", index=False)
watchlist = imdb[150:200].assign(**{"Your Rating": None, "Date Rated": None})
watchlist.to_csv("watchlist.csv", index=False)
