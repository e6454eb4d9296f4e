"""Estimators from numbers to predictions."""
