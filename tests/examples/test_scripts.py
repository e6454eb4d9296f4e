from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", sorted(path.name for path in EXAMPLES.glob("[!_]*.py"))
)
def test_runs_with_no_arguments(name, run_example):
    result = run_example(name)
    assert result.stdout.strip()
    assert "Warning" not in result.stderr
