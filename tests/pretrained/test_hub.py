import pytest
from huggingface_hub import constants

from skfilm.pretrained._hub import model_folder


def test_a_folder_is_used_as_it_is(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    assert model_folder(str(tmp_path), ["config.json"]) == tmp_path
    with pytest.raises(FileNotFoundError, match=r"has no model\.safetensors"):
        model_folder(tmp_path, ["config.json", "model.safetensors"])
    with pytest.raises(FileNotFoundError, match="is not a folder"):
        model_folder(tmp_path / "absent", ["config.json"])


def test_offline_the_error_names_the_model_and_the_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(
        OSError, match=r"facebook/dinov2-small.*backbone='path/to/folder'"
    ):
        model_folder("facebook/dinov2-small", ["config.json"], parameter="backbone")
