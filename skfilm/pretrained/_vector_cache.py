"""Remember an encoder's vectors, so that the fits of a search share the work."""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from sklearn.utils.validation import check_memory
from tqdm.auto import tqdm

from skfilm._version import __version__

_BYTES_IN_PROCESS = 256 * 2**20
# An interrupted run loses no more than these.
_VECTORS_PER_WRITE = 32
_SECONDS_FOR_A_LOCK = 10
_CREATE = "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, vector, checksum)"
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def cached_vectors(
    items: list[str],
    encode: Callable[[list[str]], Iterable[np.ndarray]],
    *,
    width: int,
    fingerprint: str,
    memory: Any,
    progress: dict[str, Any],
) -> np.ndarray:
    """Return each item's vector, or zeros for ``""``, encoding only the new ones.

    An item is a text, or a picture's digest. ``fingerprint`` stands for all else that a
    vector depends on, and ``progress`` holds the options of the bar.
    """
    prefix = f"{__version__} {fingerprint} "
    key_of = {
        item: hashlib.blake2b((prefix + item).encode(), digest_size=16).digest()
        for item in items
        if item
    }
    database = _Database(memory)
    found = database.read(key_of.values())
    recent = _in_process.read(key for key in key_of.values() if key not in found)
    database.write(recent)
    found |= recent

    new = [item for item, key in key_of.items() if key not in found]
    unwritten: dict[bytes, bytes] = {}
    vectors = tqdm(encode(new), total=len(new), **progress)
    for item, vector in zip(new, vectors, strict=True):
        unwritten[key_of[item]] = found[key_of[item]] = vector.astype("<f4").tobytes()
        if len(unwritten) == _VECTORS_PER_WRITE or item == new[-1]:
            _in_process.write(unwritten)
            database.write(unwritten)
            unwritten.clear()

    rows = np.zeros((len(items), width), dtype=np.float32)
    for row, item in enumerate(items):
        if item:
            rows[row] = np.frombuffer(found[key_of[item]], dtype="<f4")
    return rows


class _Latest(dict[bytes, bytes]):
    """The entries added last, up to a total size."""

    n_bytes = 0
    _lock = Lock()

    def read(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        return {key: vector for key in keys if (vector := self.get(key))}

    def write(self, entries: dict[bytes, bytes]) -> None:
        with self._lock:
            self.n_bytes += sum(len(entries[key]) for key in entries if key not in self)
            self.update(entries)
            while self.n_bytes > _BYTES_IN_PROCESS:
                for key in list(self)[: 1 + len(self) // 4]:
                    self.n_bytes -= len(self.pop(key))


_in_process = _Latest()


class _Database:
    """The vectors in an estimator's ``memory``. If it fails, it is done without."""

    def __init__(self, memory: Any) -> None:
        if isinstance(memory, str | os.PathLike):
            folder = memory
        else:
            folder = check_memory(memory).location
        self._path = Path(folder, "vectors.sqlite").expanduser() if folder else None

    def read(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        found = {}

        def select(database: sqlite3.Connection) -> None:
            query = "SELECT CAST(vector AS BLOB), checksum FROM entries WHERE key = ?"
            database.execute("BEGIN")  # One lock for all the reads.
            for key in keys:
                for vector, checksum in database.execute(query, (key,)):
                    if vector and zlib.crc32(key + vector) == checksum:
                        found[key] = vector

        self._try(select)
        return found

    def write(self, entries: dict[bytes, bytes]) -> None:
        if entries:
            rows = ((key, row, zlib.crc32(key + row)) for key, row in entries.items())
            statement = "REPLACE INTO entries VALUES (?, ?, ?)"
            self._try(lambda database: database.executemany(statement, rows))

    def _try(self, work: Callable[[sqlite3.Connection], Any]) -> None:
        if not (path := self._path):
            return
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with closing(
                sqlite3.connect(path, timeout=_SECONDS_FOR_A_LOCK)
            ) as database:
                database.execute(_CREATE)
                work(database)
                database.commit()
        except (OSError, sqlite3.Error) as error:
            self._path = None
            if getattr(error, "sqlite_errorname", "") in _DAMAGED:
                with suppress(OSError):
                    path.unlink()  # So that the next call starts a new one.
