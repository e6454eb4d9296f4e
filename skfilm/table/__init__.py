"""The film table: its columns, cells, names and time."""
