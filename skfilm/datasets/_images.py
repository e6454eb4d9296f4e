"""A folder of class folders, as paths and labels."""

import os
import warnings
from pathlib import Path

import pandas as pd
from PIL import Image

from skfilm.image._pictures import FORMATS

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx", "@eadir"}


def read_images(folder: str | os.PathLike[str]) -> tuple[pd.Series, pd.Series]:
    """List the pictures in a folder that has one folder for each class.

    Pictures may lie at any depth in their class's folder. None is opened. Hidden and
    system files, such as ``.DS_Store`` and ``Thumbs.db``, are ignored. A warning counts
    any other files that are left out.

    Parameters
    ----------
    folder : str or path
        The folder of class folders.

    Returns
    -------
    paths : Series of str
        Each picture's absolute path, sorted.
    labels : Series of str
        The name of its class's folder.

    Examples
    --------
    >>> from skfilm.datasets import make_pictures, read_images
    >>> folder = getfixture("tmp_path")
    >>> for picture, emotion in zip(*make_pictures(2)):
    ...     (folder / emotion).mkdir()
    ...     picture.save(folder / emotion / "1.png")
    >>> paths, labels = read_images(folder)
    >>> labels.tolist()
    ['blush', 'joy']
    """
    root = Path(folder).expanduser().resolve()
    if not root.is_dir():
        raise NotADirectoryError(
            f"{root} is not a folder. Give a folder that has a folder for each class."
        )
    suffixes = Image.registered_extensions()
    pictures: list[Path] = []
    others: list[Path] = []
    for file in sorted(_visible_files(root, {root})):
        is_picture = suffixes.get(file.suffix.lower()) in FORMATS
        (pictures if is_picture and file.parent != root else others).append(file)
    if not pictures:
        raise ValueError(
            f"{root} has no class folders with pictures in them. Lay it out as "
            f"{root / 'joy' / '1.jpg'}, in the formats {', '.join(FORMATS)}."
        )
    if others:
        warnings.warn(
            f"Left out {len(others)} file(s) that are in no class's folder, or are not "
            f"named as {', '.join(FORMATS)} pictures. The first is {others[0]}.",
            stacklevel=2,
        )
    labels = [file.relative_to(root).parts[0] for file in pictures]
    return pd.Series(map(str, pictures), name="path"), pd.Series(labels, name="label")


def _visible_files(folder: Path, ancestors: set[Path]) -> list[Path]:
    """List files at any depth, through links too, unless one leads back up."""
    files = []
    for entry in folder.iterdir():
        if entry.name.startswith(".") or entry.name.lower() in _SYSTEM_FILES:
            continue
        if not entry.is_dir():
            files.append(entry)
        elif entry.resolve() not in ancestors:
            files += _visible_files(entry, ancestors | {entry.resolve()})
    return files
