"""Settings shared by the tests and the docstrings' examples."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("MPLBACKEND", "agg")

# Scripts that write the files for a test, which runs them.
collect_ignore = ["tests/docs/setup", "tests/saving/write_released.py"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    if "SKFILM_DATA" not in os.environ:
        pytest.skip("SKFILM_DATA is not set")
    return Path(os.environ["SKFILM_DATA"])


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
