"""Meta-estimators that need the film table itself."""
