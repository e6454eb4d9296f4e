"""The files of a pretrained model, from the Hugging Face hub or a folder."""

import os
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from skfilm.table._validation import import_extra


def model_folder(
    model: str | os.PathLike[str],
    files: Sequence[str],
    *,
    optional: Sequence[str] = (),
    parameter: str = "model",
    verbose: bool | int = False,
) -> Path:
    """Return a folder that holds a model's files, downloading them if need be.

    Parameters
    ----------
    model : str or path
        A folder, or a name on the hub such as ``"facebook/dinov2-small"``.
    files : sequence of str
        The files that the model must have, relative to its folder.
    optional : sequence of str
        Further files or patterns to fetch if the model has them.
    parameter : str
        The estimator's parameter that takes a folder, for error messages.
    verbose : bool
        Whether to show the progress of a download.
    """
    folder = Path(model).expanduser()
    if not folder.is_dir():
        if not isinstance(model, str) or folder.is_absolute():
            raise FileNotFoundError(
                f"{parameter}={str(model)!r} is not a folder. Give a folder that holds "
                f"{' and '.join(files)}, or the name of a model on huggingface.co."
            )
        folder = _download(model, files, optional, parameter, verbose)
    if missing := [name for name in files if not (folder / name).is_file()]:
        raise FileNotFoundError(
            f"The model {str(model)!r} has no {' or '.join(missing)}. "
            f"{parameter}= needs a model with {' and '.join(files)}."
        )
    return folder


def _download(
    name: str,
    files: Sequence[str],
    optional: Sequence[str],
    parameter: str,
    verbose: bool | int,
) -> Path:
    hub = import_extra("huggingface_hub", "pretrained")
    patterns = [*files, *optional]
    # The cache comes first, so that the folds of a search don't each ask the hub.
    with suppress(OSError, ValueError):
        return Path(
            hub.snapshot_download(name, allow_patterns=patterns, local_files_only=True)
        )
    try:
        with nullcontext() if verbose else hub.utils.disable_progress_bars():
            return Path(hub.snapshot_download(name, allow_patterns=patterns))
    except Exception as error:  # The hub's HTTP client has errors with no common base.
        raise OSError(
            f"Could not download the model {name!r} from huggingface.co, and no folder "
            "has that name. Check the name and the network. To work offline, copy its "
            f"{' and '.join(files)} into a folder and pass "
            f"{parameter}='path/to/folder'."
        ) from error
