import pandas as pd
import pytest

from skfilm.datasets import make_pictures
from tests.text.tiny_model import write_tiny_siglip

pytestmark = pytest.mark.slow


def save(folder, n_each):
    pictures, emotions = make_pictures(8 * n_each)
    for number, picture in enumerate(pictures):
        if name := {"joy": r"$\joy$", "sob": "sob"}.get(emotions[number]):
            (folder / name).mkdir(parents=True, exist_ok=True)
            picture.save(folder / name / f"{number}.jpg")


def test_a_folder_of_two_classes(run_example, tmp_path):
    save(tmp_path / "photos", 10)
    model = write_tiny_siglip(tmp_path / "model")
    result = run_example("emotions.py", "photos", "--backbone", model, "--out", "to")
    assert "Top-1 accuracy: 100.0%" in result.stdout
    plots = {path.name for path in (tmp_path / "to").iterdir()}
    assert plots == {"confusion.png", "emotions.png"}


def test_too_few_pictures(run_example, tmp_path):
    save(tmp_path / "photos", 2)
    result = run_example("emotions.py", "photos", check=False)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: Give two or more classes")


def test_unsorted_pictures_need_no_training(run_example, tmp_path):
    save(tmp_path, 2)
    options = ["--backbone", write_tiny_siglip(tmp_path / "model"), "--out", "to"]
    run_example("emotions.py", "sob", *options, "--labels", "war", "love")
    written = pd.read_csv(tmp_path / "to" / "emotions.csv")
    assert list(written) == ["path", "label", "chance of love", "chance of war"]
    assert len(written) == 2
