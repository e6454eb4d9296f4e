"""The readers' parts: from files to raw tables, and from raw cells to values."""
