"""A model's file: a zip that holds a pickle, and a note of what wrote it."""

import json
import os
import pickle
import platform
import sys
import zipfile
import zlib
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import uuid4

from skfilm._version import __version__

# Format 0 is whatever joblib.dump wrote. Raise this with each change of fitted state.
FORMAT = 1

_MANIFEST, _MODEL = "skfilm.json", "model.pickle"
# The libraries whose objects a model may hold, each by the name of its module.
_LIBRARIES = {
    "sklearn": "scikit-learn",
    "numpy": "numpy",
    "scipy": "scipy",
    "pandas": "pandas",
    "lightgbm": "lightgbm",
    "gensim": "gensim",
    "keras": "keras",
    "onnxruntime": "onnxruntime",
}


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a model to a file that later versions of skfilm can open.

    The file is written whole or not at all, so a failure leaves any earlier one as it
    was. It records its format and the libraries' versions.

    Parameters
    ----------
    model : estimator
        A system, a step, a search or a Pipeline of your own, fitted or not.
    path : str or path
        The file to write.

    Examples
    --------
    >>> import tempfile
    >>> import skfilm
    >>> classes = skfilm.RevenueDiscretizer(2).fit([1e6, 2e6, 4e7, 5e7])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     skfilm.save(classes, f"{folder}/classes.skfilm")
    ...     skfilm.load(f"{folder}/classes.skfilm").transform([9e7])
    array([1])
    """
    if isinstance(model, str | os.PathLike):
        raise TypeError("The model comes first, then the path: save(model, path).")
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {target.parent}. Make it first.")
    draft = target.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():  # A private model stays private.
                draft.chmod(target.stat().st_mode)
            with zipfile.ZipFile(file, "w") as archive:
                manifest = {"format": FORMAT, "versions": _versions()}
                archive.writestr(_MANIFEST, json.dumps(manifest, indent=2))
                with archive.open(_MODEL, "w", force_zip64=True) as entry:
                    pickle.dump(model, entry, protocol=5)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def load(path: str | os.PathLike[str]) -> Any:
    """Open a model that `save` or ``joblib.dump`` wrote, in this version or an earlier.

    Open only files that you trust: they are pickles, and can run any code. A
    box-office, rating or personal model from version 0.1 is refitted, with a warning,
    on the films that it holds. Any other predicts as it did.

    Parameters
    ----------
    path : str or path
        The file to open.

    Returns
    -------
    estimator
        The model.

    Raises
    ------
    ValueError
        If the file is damaged, holds no model, or is of a newer format.

    Examples
    --------
    >>> import tempfile
    >>> import joblib
    >>> import skfilm
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = joblib.dump(skfilm.SVD(8), f"{folder}/svd.joblib")
    ...     skfilm.load(f"{folder}/svd.joblib")
    SVD(n_components=8)
    """
    path = Path(path).expanduser()
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return _load_joblib(path)
        try:
            archive = zipfile.ZipFile(file)
            # Checked first, as a damaged pickle may load, and predict nonsense.
            if archive.testzip() is not None:
                raise zipfile.BadZipFile("its checksum is wrong")
            manifest = json.loads(archive.read(_MANIFEST))
            is_newer, saved_with = manifest["format"] > FORMAT, manifest["versions"]
        except (
            zipfile.BadZipFile,
            zlib.error,
            ValueError,
            KeyError,
            EOFError,
            OSError,
            RuntimeError,
        ) as error:
            raise _damaged(path, error) from error
        if is_newer:
            raise ValueError(
                f"{path} is in format {manifest['format']}, from skfilm "
                f"{saved_with.get('skfilm')}, and this is {__version__}, which reads "
                f"formats up to {FORMAT}. Upgrade skfilm."
            )
        try:
            with archive.open(_MODEL) as entry:
                return pickle.load(entry)
        except Exception as error:  # A pickle raises whatever its classes do.
            versions = ", ".join(f"{name} {v}" for name, v in saved_with.items())
            raise ValueError(
                f"{path} is whole, but can't be opened here ({error}). Define any "
                f"classes of your own first. It was saved with {versions}."
            ) from error


def _load_joblib(path: Path) -> Any:
    from skfilm.saving._joblib import read_joblib  # It imports most of skfilm.

    try:
        model, finish = read_joblib(path)
    except (ImportError, AttributeError) as error:
        raise ValueError(
            f"{path} holds something that can't be found here ({error}). Install its "
            "library, or define your own classes first. Otherwise the file is damaged."
        ) from error
    except Exception as error:  # A broken pickle can raise anything.
        raise _damaged(path, error) from error
    finish()
    return model


def _damaged(path: Path, cause: Exception) -> ValueError:
    return ValueError(
        f"{path} is damaged or cut off, or is not a saved model ({cause!r:.120}). "
        "Copy it again, or refit the model."
    )


def _versions() -> dict[str, str]:
    used = [name for module, name in _LIBRARIES.items() if module in sys.modules]
    own = {"skfilm": __version__, "python": platform.python_version()}
    return own | {name: version(name) for name in used}
