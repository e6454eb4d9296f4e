"""Downloads of gzip and zip files that resume, and are checked to be whole."""

import zipfile
import zlib
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any

from isal import igzip, isal_zlib
from tqdm.auto import tqdm

from skfilm._cache import cached
from skfilm.datasets._fetching._client import Client, IncompleteReplyError
from skfilm.datasets._fetching._store import Store

_CHUNK_BYTES = 2**16
_DAMAGE: Any = (OSError, EOFError, zipfile.BadZipFile, zlib.error, isal_zlib.error)


def download(url: str, store: Store, client: Client, verbose: bool) -> Path:
    """Return the stored copy of a file, fetching it if need be."""
    name = url.rpartition("/")[2]

    def attempt(path: Path) -> None:
        _append_rest(url, path, client, verbose)
        # This also catches a file that changed on the server between two parts.
        if not _unpacks(path, name):
            path.unlink()
            raise IncompleteReplyError(f"what came is not the whole of {name}")

    def is_whole(path: Path) -> bool:  # Checked once for each version of the file.
        return cached(store.workspace, [path], partial(_unpacks, path, name))

    return store.get(
        name, lambda path: client.persist(partial(attempt, path), url), is_whole
    )


def _append_rest(url: str, path: Path, client: Client, verbose: bool) -> None:
    start = path.stat().st_size if path.exists() else 0
    headers = {"Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    with client.send("GET", url, headers, stream=True) as reply:
        if start and reply.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return
        reply.raise_for_status()
        if reply.status_code != HTTPStatus.PARTIAL_CONTENT:
            start = 0
        rest = reply.raw.length_remaining
        progress = tqdm(
            desc=path.stem,
            initial=start,
            total=rest and start + rest,
            unit="B",
            unit_scale=True,
            disable=not verbose,
        )
        with progress, path.open("ab" if start else "wb") as file:
            # Some servers call a .gz file's own compression its Content-Encoding.
            for chunk in reply.raw.stream(_CHUNK_BYTES, decode_content=False):
                progress.update(file.write(chunk))


def _unpacks(path: Path, name: str) -> bool:
    """Check a file against the checksums that both formats carry at their end."""
    try:
        if name.endswith(".zip"):
            with zipfile.ZipFile(path) as archive:
                return archive.testzip() is None
        with igzip.open(path) as file:
            return sum(map(len, iter(partial(file.read, 2**22), b""))) > 0
    except _DAMAGE:
        return False
