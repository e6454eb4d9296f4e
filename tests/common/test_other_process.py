"""A fit, and a saved model, give the same result in another process."""

import os
import subprocess
import sys

import joblib
import pytest

from tests.common.cases import cases_by_area
from tests.common.outputs import assert_same, output

SCRIPT = """
import sys, joblib
from sklearn.base import clone
from tests.common.outputs import output

results = [
    (output(fitted, X), output(clone(fitted).fit(X, y), X))
    for fitted, (X, y) in joblib.load(sys.argv[1])
]
joblib.dump(results, sys.argv[1])
"""


@pytest.mark.slow
@pytest.mark.parametrize("area", cases_by_area())
def test_loads_and_refits_alike_in_a_new_process(area, tmp_path_factory, pytestconfig):
    cases = cases_by_area()[area]
    data = [case.data(tmp_path_factory.mktemp("data")) for case in cases]
    jobs = [(case.make().fit(*xy), xy) for case, xy in zip(cases, data, strict=True)]
    path = tmp_path_factory.mktemp("saved") / "models.joblib"
    joblib.dump(jobs, path)

    subprocess.run(
        [sys.executable, "-c", SCRIPT, path],
        cwd=pytestconfig.rootpath,
        env=os.environ | {"PYTHONHASHSEED": "1", "HF_HUB_OFFLINE": "1"},
        check=True,
    )

    for case, (fitted, (X, _)), results in zip(
        cases, jobs, joblib.load(path), strict=True
    ):
        for result in results:
            assert_same(result, output(fitted, X), case.tolerance)
