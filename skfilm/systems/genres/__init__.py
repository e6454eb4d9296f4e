"""Genre tagging."""
