"""The files of a pretrained model, from the Hugging Face hub or a folder."""

import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from skfilm._cache import file_version
from skfilm.table._validation import import_extra

_CONFIG = "config.json"


class ModelFiles:
    """A model's files, each downloaded when it is first asked for.

    So a model can be refused on its settings, before its weights are fetched. The hub's
    cache may have been half filled by another library: a file counts as absent only if
    the hub has said so.

    Parameters
    ----------
    model : str or path
        A folder, or a name on the hub such as ``"facebook/dinov2-small"``.
    usual : sequence of str
        The files that such a model has, for error messages.
    parameter : str
        The estimator's parameter that takes a folder, for error messages.
    """

    def __init__(
        self, model: str | os.PathLike[str], usual: Sequence[str], parameter: str
    ) -> None:
        self.name, self._usual, self._parameter = os.fspath(model), usual, parameter
        self.folder = Path(model).expanduser()
        self._is_on_hub = not self.folder.is_dir()
        if not self._is_on_hub:
            self.folder = self.folder.resolve()
            return
        if not isinstance(model, str) or self.folder.is_absolute():
            raise FileNotFoundError(
                f"{parameter}={self.name!r} is not a folder. Give a folder that holds "
                f"{', '.join(usual)}, or the name of a model on huggingface.co."
            )
        self._hub = import_extra("huggingface_hub", "pretrained")
        if isinstance(config := self._cached(_CONFIG), str):
            self.folder = Path(config).parent
        else:
            self._ask_hub(_CONFIG)

    def has(self, name: str) -> bool:
        """Tell whether the model has a file, downloaded or not."""
        if (self.folder / name).is_file():
            return True
        if not self._is_on_hub or self._cached(name) is self._hub._CACHED_NO_EXIST:
            return False
        return name in (self._cached_listing or self._ask_hub(name))

    def path(self, name: str) -> Path:
        """Return a file that the model must have. A damaged download is done again."""
        if not self.has(name):
            raise FileNotFoundError(
                f"The model {self.name!r} has no {name}. Copy each of "
                f"{', '.join(self._usual)} that the original has."
            )
        if self._is_on_hub and not _is_whole(self.folder / name):
            self._download(name)
        if not _is_whole(self.folder / name):
            raise ValueError(
                f"{self.folder / name} is damaged or cut off. Copy it again."
            )
        return self.folder / name

    def settings(self, name: str) -> Any:
        """Return the content of a JSON file, or an empty dict if the model has none."""
        if name != _CONFIG and not self.has(name):
            return {}
        return json.loads(self.path(name).read_bytes())

    def _cached(self, name: str) -> Any:
        with suppress(OSError, ValueError):
            return self._hub.try_to_load_from_cache(self.name, name)
        return None

    @cached_property
    def _cached_listing(self) -> set[str]:
        with suppress(Exception):  # Absent or damaged: the hub is asked instead.
            return self._listing(self.folder)
        return set()

    def _listing(self, snapshot: Path) -> set[str]:
        files = self._hub.get_cached_repo_tree(
            self.name, revision=snapshot.name, cache_dir=snapshot.parents[2]
        )
        return {file.path for file in files}

    def _ask_hub(self, wanted: str) -> set[str]:
        """Move to the model's latest snapshot, and return the names of its files."""
        with self._offline_advice(wanted):
            snapshot = self._hub.snapshot_download(
                self.name,
                allow_patterns=_CONFIG,
                cache_dir=_writable_cache(),
                tqdm_class=_NoProgress,
            )
            self.folder = Path(snapshot)
            self._cached_listing = self._listing(self.folder)
        return self._cached_listing

    def _download(self, name: str) -> None:
        if not self._cached_listing or self.folder.parents[2] != _writable_cache():
            self._ask_hub(name)
        path = self.folder / name
        if _is_whole(path):
            return
        is_silent = name.endswith(".json") or (
            import_extra(
                "huggingface_hub.utils", "pretrained"
            ).are_progress_bars_disabled()
        )
        label = f"Downloading {self.name}"

        class Progress(tqdm):
            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"desc": label, "disable": is_silent})

        with self._offline_advice(name):
            self._hub.hf_hub_download(
                self.name,
                name,
                revision=self.folder.name,
                cache_dir=self.folder.parents[2],
                force_download=path.exists(),
                tqdm_class=Progress,
            )

    @contextmanager
    def _offline_advice(self, wanted: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # The hub's client has errors with no common base.
            raise OSError(
                f"Could not download {wanted} of the model {self.name!r}, and no "
                "folder has that name. Check the name, the network and the disk. "
                f"To work offline, copy {', '.join(self._usual)} (those that it has) "
                f"from https://huggingface.co/{self.name}/tree/main into a folder, and "
                f"pass {self._parameter}='path/to/folder'."
            ) from error


class _NoProgress(tqdm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options | {"disable": True})


def _writable_cache() -> Path:
    """Return the hub's cache or, if it is read-only, one that ends with the process."""
    usual = import_extra("huggingface_hub.constants", "pretrained").HF_HUB_CACHE
    with suppress(OSError):
        folder = Path(usual).expanduser().resolve()
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder):
            return folder
    return Path(_spare_cache().name).resolve()


@cache
def _spare_cache() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="skfilm-")


def _is_whole(path: Path) -> bool:
    return path.is_file() and _can_parse(path, tuple(file_version(path)))


@lru_cache
def _can_parse(path: Path, version: Any) -> bool:
    onnx = import_extra("onnx", "pretrained") if path.suffix == ".onnx" else None
    safetensors = import_extra("safetensors", "pretrained")
    with suppress(Exception):  # Each format's reader has errors of its own.
        if onnx:
            return bool(onnx.load(path, load_external_data=False).graph.output)
        if path.suffix == ".json":
            json.loads(path.read_bytes())
        else:
            safetensors.safe_open(path, "np")
        return True
    return False
