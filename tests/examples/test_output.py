from argparse import Namespace

import pytest

from examples._output import output_path


@pytest.mark.parametrize(
    "given", ["out/slate.csv", "out/../out/slate.csv", "link", "out"]
)
def test_an_input_is_never_an_output_by_any_of_its_names(given, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "slate.csv").touch()
    (tmp_path / "link").hardlink_to(out / "slate.csv")
    options = Namespace(slate=tmp_path / given, file=None, out=out)
    assert output_path(options, "slate.csv") == out / "slate-result.csv"
    assert output_path(options, "backtest.csv") == out / "backtest.csv"


def test_an_earlier_result_is_replaced(tmp_path):
    options = Namespace(file=tmp_path / "films.csv", out=tmp_path / "new" / "table.csv")
    output_path(options).touch()
    assert output_path(options) == options.out
