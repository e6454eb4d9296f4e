import json
import zipfile

import joblib
import numpy as np
import pytest
import sklearn
from sklearn.preprocessing import FunctionTransformer

import skfilm
from skfilm.saving import _files

X = np.random.default_rng(0).normal(size=(30, 6))
MODEL = skfilm.SVD(2).fit(X)


@pytest.fixture
def path(tmp_path):
    skfilm.save(MODEL, tmp_path / "model.skfilm")
    return tmp_path / "model.skfilm"


def test_the_file_names_its_format_and_libraries(path):
    with zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read("skfilm.json"))
    assert manifest["format"] == 1
    assert manifest["versions"]["skfilm"] == skfilm.__version__
    assert manifest["versions"]["scikit-learn"] == sklearn.__version__


def test_a_failed_save_leaves_the_earlier_file_and_nothing_else(path):
    before = path.read_bytes()
    with pytest.raises(Exception, match="lambda"):
        skfilm.save([MODEL, FunctionTransformer(lambda X: X)], path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_saving_again_keeps_the_files_permissions(path):
    path.chmod(0o600)
    skfilm.save(MODEL, path)
    assert path.stat().st_mode & 0o777 == 0o600


def test_any_changed_byte_is_harmless_or_an_error(path):
    whole, n_refused = path.read_bytes(), 0
    for position in range(len(whole)):
        changed = bytearray(whole)
        changed[position] ^= 0x10
        path.write_bytes(changed)
        try:
            model = skfilm.load(path)
        except ValueError as error:
            n_refused += "damaged" in str(error)
        else:
            np.testing.assert_array_equal(model.components_, MODEL.components_)
    assert n_refused > 0.8 * len(whole)


@pytest.mark.parametrize("write", [skfilm.save, joblib.dump])
@pytest.mark.parametrize("share", [0, 0.5, 0.95])
def test_a_cut_off_file_is_an_error(path, write, share):
    write(MODEL, path)
    whole = path.read_bytes()
    path.write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(ValueError, match=r"model\.skfilm is damaged or cut off"):
        skfilm.load(path)


def test_a_table_is_no_model(path):
    path.write_text("title,year\nHeat,1995\n")
    with pytest.raises(ValueError, match="not a saved model"):
        skfilm.load(path)


def test_a_newer_format_asks_for_an_upgrade(path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(_files, "FORMAT", 2)
        skfilm.save(MODEL, path)
    with pytest.raises(ValueError, match=r"format 2.*Upgrade skfilm"):
        skfilm.load(path)
