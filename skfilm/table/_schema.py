"""The columns of the film table: what each holds, and when it becomes known."""

LIST_COLUMNS = (
    "genres",
    "writers",
    "studios",
    "countries",
    "languages",
    "directors",
    "cast",
)
NUMBER_COLUMNS = ("year", "budget", "runtime", "revenue", "rating", "votes")

IDENTITY_COLUMNS = ("imdb_id", "title")
DEVELOPMENT_COLUMNS = (
    "year",
    "synopsis",
    "genres",
    "writers",
    "studios",
    "collection",
    "sequel",
    "countries",
    "languages",
)
PREPRODUCTION_COLUMNS = (
    *DEVELOPMENT_COLUMNS,
    "release_date",
    "budget",
    "directors",
    "cast",
    "runtime",
    "certificate",
    "poster",
)
RESULT_COLUMNS = ("revenue", "rating", "votes")

STAGE_COLUMNS = {
    "development": DEVELOPMENT_COLUMNS,
    "preproduction": PREPRODUCTION_COLUMNS,
}
FILM_COLUMNS = (*IDENTITY_COLUMNS, *PREPRODUCTION_COLUMNS, *RESULT_COLUMNS)
