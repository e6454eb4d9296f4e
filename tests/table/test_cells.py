import numpy as np
import pytest

from skfilm.table._cells import MAX_CELL_LENGTH, parse_list, parse_records
from skfilm.table._names import name_key


@pytest.mark.parametrize(
    "cell",
    [
        "Ann Lee, Jr.| O'Hara |",
        ["Ann Lee, Jr.", "O'Hara", "O'Hara", None],
        np.array(["Ann Lee, Jr.", "O'Hara"]),
        str(np.array(["Ann Lee, Jr.", "O'Hara"])),
        r"['Ann Lee, Jr.', 'O\'Hara',]",
        '[["Ann Lee, Jr."], ["O\'Hara"]]',
        '[{"id": 1, "name": "Ann Lee, Jr."}, {"name": "O\'Hara"}, {"name": null}]',
        "[{'name': 'Ann Lee, Jr.', 'photo': None}, {'name': \"O'Hara\"}]",
    ],
)
def test_forms_of_a_list(cell):
    assert parse_list(cell) == ["Ann Lee, Jr.", "O'Hara"]


@pytest.mark.parametrize("cell", [None, np.nan, "", " ", "[]", []])
def test_blanks(cell):
    assert parse_list(cell) == []


def test_a_list_of_names_is_copied_and_not_split():
    cell = ["A|B", " C", "C", ""]
    assert parse_list(cell) == ["A|B", "C"]
    assert len(cell) == 4


def test_a_cell_is_never_evaluated(tmp_path):
    with pytest.raises(ValueError, match="starts like a list"):
        parse_list(f"['A', open({str(tmp_path / 'made')!r}, 'w')]")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("depth", [30, 500, 50_000])
@pytest.mark.parametrize("name", ["'A'", '"A"'])
def test_the_limit_on_nesting(depth, name):
    with pytest.raises(ValueError, match="limit of 20 levels"):
        parse_list("[" * depth + name + "]" * depth)


def test_the_limit_on_length():
    with pytest.raises(ValueError, match="limit of 1,000,000"):
        parse_list("x" * (MAX_CELL_LENGTH + 1))


def test_records():
    assert parse_records("[{'job': 'Director'}, 'x']") == [{"job": "Director"}]
    assert parse_records(np.nan) == []


def test_spellings_of_a_name_share_a_key():
    assert name_key("Núñez Bros.") == name_key("NUNEZ bros") != name_key("Nunez Bro")
