"""Steps for a film table's names, dates and amounts."""
