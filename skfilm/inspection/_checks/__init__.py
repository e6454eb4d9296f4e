"""The checks behind `check_films`: each finds one kind of doubtful cell."""
