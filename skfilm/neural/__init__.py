"""Keras networks as scikit-learn estimators."""
