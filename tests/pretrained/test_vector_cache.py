import sqlite3
from contextlib import closing

import numpy as np
import pytest
from joblib import Memory

from skfilm.pretrained import _vector_cache
from skfilm.pretrained._vector_cache import cached_vectors

ITEMS = ["1", "2", "", "1"]


@pytest.fixture(autouse=True)
def remembered(monkeypatch):
    monkeypatch.setattr(_vector_cache, "_in_process", _vector_cache._Latest())
    return _vector_cache._in_process


def n_encoded(memory, items=ITEMS, fingerprint="model"):
    """Check the vectors of some numerals, and count those that had to be encoded."""
    encoded = []

    def encode(new):
        encoded.extend(new)
        return (np.full(10, float(item)) for item in new)

    options = {"width": 10, "fingerprint": fingerprint, "progress": {"disable": True}}
    vectors = cached_vectors(items, encode, memory=memory, **options)
    assert vectors.tolist() == [[float(item or 0)] * 10 for item in items]
    return len(encoded)


def test_a_folder_keeps_each_models_vectors_apart(tmp_path, remembered):
    assert n_encoded(None) == 2
    assert n_encoded(tmp_path) == 0
    remembered.clear()
    assert n_encoded(Memory(tmp_path)) == 0
    assert n_encoded(tmp_path, fingerprint="another model") == 2


def test_the_process_forgets_its_oldest_vectors(monkeypatch):
    monkeypatch.setattr(_vector_cache, "_BYTES_IN_PROCESS", 400)
    items = [str(number) for number in range(100)]
    assert n_encoded(None, items) == 100
    assert n_encoded(None, items[-5:]) == 0
    assert n_encoded(None, items[:-10]) == 90


def test_a_damaged_database_is_replaced(tmp_path, remembered):
    (tmp_path / "vectors.sqlite").write_bytes(b"not a database" * 100)
    assert n_encoded(tmp_path) == 2
    assert n_encoded(tmp_path) == 0
    remembered.clear()
    assert n_encoded(tmp_path) == 0


def test_a_damaged_vector_is_encoded_again(tmp_path, remembered):
    n_encoded(tmp_path)
    remembered.clear()
    file = tmp_path / "vectors.sqlite"
    twos, threes = (np.full(10, value, "<f4").tobytes() for value in (2, 3))
    file.write_bytes(file.read_bytes().replace(twos, threes))
    assert n_encoded(tmp_path) == 1


def test_a_folder_that_cannot_be_made_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert n_encoded(tmp_path / "file" / "vectors") == 2
    assert n_encoded(tmp_path / "file" / "vectors") == 0


def test_a_database_that_cannot_be_written_is_still_read(
    tmp_path, remembered, monkeypatch
):
    n_encoded(tmp_path)
    remembered.clear()
    monkeypatch.setattr(_vector_cache, "_SECONDS_FOR_A_LOCK", 0)
    with closing(sqlite3.connect(tmp_path / "vectors.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert n_encoded(tmp_path, [*ITEMS, "3"]) == 1
