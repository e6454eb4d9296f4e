"""The folder that keeps what was fetched."""

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_dir

_SECONDS_A_DAY = 86_400


@dataclass
class Store:
    """Files that are fetched once, and again when they are old or damaged.

    New files go to `workspace`, which is `folder` unless that can't be written.
    `notice` is printed before the first of them is fetched.
    """

    folder: Path
    workspace: Path
    download_if_missing: bool
    max_age_days: float | None
    notice: str | None
    used: set[str] = field(default_factory=set)

    def get(
        self, name: str, fetch: Callable[[Path], Any], is_whole: Callable[[Path], bool]
    ) -> Path:
        """Return a whole file. ``fetch(path)`` completes one there, or raises."""
        self.used.add(name)
        kept = self.folder / name
        is_kept = kept.is_file() and is_whole(kept)
        if is_kept and not (self.download_if_missing and self._is_old(kept)):
            return kept
        if not self.download_if_missing:
            raise FileNotFoundError(
                f"{kept} is missing or damaged, and download_if_missing is False."
            )
        if self.notice:
            print(f"{self.notice} Saving to {self.workspace}.", file=sys.stderr)
            self.notice = None
        partial = self.workspace / f"{name}.part"
        try:
            fetch(partial)
        except ConnectionError as error:
            if not is_kept:
                raise
            self.max_age_days = None  # One failure, and one warning, is enough.
            saved = time.strftime("%Y-%m-%d", time.localtime(kept.stat().st_mtime))
            warnings.warn(f"Using the copy saved on {saved}. {error}", stacklevel=2)
            return kept
        return partial.replace(self.workspace / name)

    def _is_old(self, path: Path) -> bool:
        age_days = (time.time() - path.stat().st_mtime) / _SECONDS_A_DAY
        return self.max_age_days is not None and age_days >= self.max_age_days


@contextmanager
def open_store(
    data_home: str | os.PathLike[str] | None,
    name: str,
    *,
    download_if_missing: bool,
    max_age_days: float | None,
    notice: str | None,
) -> Iterator[Store]:
    """Open one source's folder, for one process at a time."""
    home = data_home or os.environ.get("SKFILM_DATA_HOME") or user_cache_dir("skfilm")
    workspace = folder = Path(home).expanduser() / name
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()  # An old lock file proves nothing.
            stack.enter_context(FileLock(folder / ".lock"))
        except OSError:
            workspace = Path(stack.enter_context(TemporaryDirectory()))
        yield Store(folder, workspace, download_if_missing, max_age_days, notice)
