"""What posters add to genre tagging: train to 2006, test from 2007."""

from pathlib import Path

import pandas as pd
from _protocol import argument_parser
from sklearn.metrics import average_precision_score, f1_score

from skfilm import ImageEmbedder, MultiLabelBinarizer, make_genre_classifier

FIRST_TEST_YEAR = 2007


def films_with_posters(data: Path) -> pd.DataFrame:
    posters = {path.stem: str(path) for path in (data / "posters/images").glob("*.jpg")}
    films = pd.read_csv(data / "films.csv.gz")
    films["poster"] = films["imdb_id"].map(posters)
    return films.dropna(subset=["poster", "synopsis", "genres"])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--memory", help="a folder in which to keep the posters' vectors"
    )
    parser.add_argument("--backbone", default="siglip")
    options = parser.parse_args()
    films = films_with_posters(options.data)
    genres = MultiLabelBinarizer().fit_transform(films["genres"])
    is_test = (films["year"] >= FIRST_TEST_YEAR).to_numpy()
    print(
        f"{sum(~is_test)} training films, {sum(is_test)} test, {genres.shape[1]} genres"
    )

    tables = {
        "poster": films[["poster"]],
        "synopsis": films[["synopsis"]],
        "synopsis and poster": films[["synopsis", "poster"]],
        "all columns": films.drop(columns="poster"),
        "all columns and poster": films,
    }
    for name, table in tables.items():
        encoder = ImageEmbedder(options.backbone, memory=options.memory)
        model = make_genre_classifier(
            poster_encoder=encoder if "poster" in table else None
        )
        model.fit(table[~is_test], genres[~is_test])
        test, truth = table[is_test], genres[is_test]
        tags = model.predict(test)
        micro, macro = (
            f1_score(truth, tags, average=average, zero_division=0)
            for average in ("micro", "macro")
        )
        precision = average_precision_score(truth, model.predict_proba(test))
        print(
            f"{name}: F1 micro {micro:.3f}, macro {macro:.3f}; mean AP {precision:.3f}"
        )


if __name__ == "__main__":
    main()
