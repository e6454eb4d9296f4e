"""Whole models, composed from the steps."""
