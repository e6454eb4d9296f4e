"""Steps for pictures."""
