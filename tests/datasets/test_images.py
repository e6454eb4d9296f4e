from pathlib import Path

import pytest

from skfilm.datasets import read_images


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_class_folders_give_sorted_paths_and_labels(tmp_path):
    pictures = ["007/a.webp", "NA/b.JPG", "tristeza ñ/2019/c.png"]
    litter = [
        ".DS_Store",
        "NA/Thumbs.db",
        "NA/._b.JPG",
        "__MACOSX/NA/b.JPG",
        ".git/d.png",
    ]
    touch(tmp_path, *pictures[::-1], *litter)
    paths, labels = read_images(str(tmp_path))
    assert list(map(Path, paths)) == [tmp_path / name for name in pictures]
    assert labels.tolist() == ["007", "NA", "tristeza ñ"]


def test_files_that_are_left_out_are_counted(tmp_path):
    touch(tmp_path, "joy/a.jpg", "joy/b.heic", "loose.jpg")
    with pytest.warns(UserWarning, match=r"Left out 2 file.*b\.heic"):
        paths, _ = read_images(tmp_path)
    assert len(paths) == 1


def test_links_are_followed_but_not_in_circles(tmp_path):
    touch(tmp_path, "elsewhere/a.jpg", "set/joy/b.jpg")
    (tmp_path / "set/sob").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "set/joy/up").symlink_to(tmp_path / "set")
    assert read_images(tmp_path / "set")[1].tolist() == ["joy", "sob"]


def test_a_folder_with_no_classes_is_an_error(tmp_path):
    touch(tmp_path, "a.jpg")
    with pytest.raises(ValueError, match="no class folders"):
        read_images(tmp_path)
    with pytest.raises(NotADirectoryError, match="absent"):
        read_images(tmp_path / "absent")


@pytest.mark.data
def test_the_emotions(data_dir):
    paths, labels = read_images(data_dir / "emotions")
    assert (len(paths), labels.nunique()) == (746, 8)
