import subprocess
import sys

import pytest


@pytest.fixture
def run_example(pytestconfig, tmp_path):
    """Run a script of examples/ in the test's scratch folder."""

    def run(name, *arguments, check=True):
        script = pytestconfig.rootpath / "examples" / name
        command = [sys.executable, script, *map(str, arguments)]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0 or not check, result.stderr
        return result

    return run
