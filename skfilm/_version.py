"""The version of skfilm."""

__version__ = "0.2.0"
