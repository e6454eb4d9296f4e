"""Moved to `_context`."""

from skfilm.datasets._reading._context import ReadWarning as ReadWarning
