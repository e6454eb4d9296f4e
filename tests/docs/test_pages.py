"""The code in the README and the guides runs."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from skfilm.datasets import make_films
from skfilm.table._schema import LIST_COLUMNS, RESULT_COLUMNS

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if BLOCK.search(page.read_text(encoding="utf-8"))
]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_code_runs(page, tmp_path):
    films = make_films(410)
    films = films.assign(
        **{column: films[column].str.join("|") for column in LIST_COLUMNS}
    )
    films[:400].to_csv(tmp_path / "films.csv", index=False)
    films[400:].drop(columns=list(RESULT_COLUMNS)).to_csv(
        tmp_path / "slate.csv", index=False
    )
    if (setup := Path(__file__).parent / "setup" / f"{page.stem}.py").exists():
        subprocess.run([sys.executable, setup], cwd=tmp_path, check=True)

    script = tmp_path / "page.py"
    script.write_text(
        "\n".join(BLOCK.findall(page.read_text(encoding="utf-8"))), encoding="utf-8"
    )
    subprocess.run([sys.executable, script], cwd=tmp_path, check=True)
