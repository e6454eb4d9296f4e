"""The public's ratings, and one person's."""
