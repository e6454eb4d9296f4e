import numpy as np
from joblib import Memory

from skfilm.pretrained import _vector_cache
from skfilm.pretrained._vector_cache import open_cache


def test_a_folder_keeps_each_models_vectors_apart(tmp_path):
    with open_cache("one model", tmp_path) as cache:
        cache.put(["spy"], np.array([[1.0, 2.0]]))
    with open_cache("one model", Memory(tmp_path)) as cache:
        assert cache.get("spy").tolist() == [1, 2]
        assert cache.get("war") is None
    with open_cache("another model", tmp_path) as cache:
        assert cache.get("spy") is None


def test_the_process_forgets_its_oldest_vectors(monkeypatch):
    monkeypatch.setattr(_vector_cache, "_in_process", _vector_cache._Latest())
    monkeypatch.setattr(_vector_cache, "_BYTES_IN_PROCESS", 400)
    with open_cache("model", None) as cache:
        for number in range(100):
            cache.put([str(number)], np.ones((1, 10)))
        kept = [number for number in range(100) if cache.get(str(number)) is not None]
    assert 5 <= len(kept) <= 10
    assert kept == list(range(100 - len(kept), 100))
