"""Steps for synopses."""
