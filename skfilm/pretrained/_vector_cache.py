"""Remember an encoder's vectors, so that the fits of a search share the work."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from sklearn.utils.validation import check_memory
from tqdm.auto import tqdm

# From some items to batches of them, in any order, each with its vectors.
Encoder = Callable[[list[str]], Iterable[tuple[list[str], np.ndarray]]]

_BYTES_IN_PROCESS = 256 * 2**20


class _Latest(dict[bytes, bytes]):
    """The entries added last, up to a total size."""

    n_bytes = 0
    _lock = Lock()

    def add(self, entries: dict[bytes, bytes]) -> None:
        with self._lock:
            self.n_bytes += sum(len(entries[key]) for key in entries if key not in self)
            self.update(entries)
            if self.n_bytes > _BYTES_IN_PROCESS:
                for key in list(self)[: 1 + len(self) // 4]:
                    self.n_bytes -= len(self.pop(key))


_in_process = _Latest()


class VectorCache:
    """One model's vectors: all in a database or, without one, the latest in memory."""

    def __init__(self, fingerprint: str, database: sqlite3.Connection | None) -> None:
        self._fingerprint = fingerprint
        self._database = database

    def get(self, item: str) -> np.ndarray | None:
        """Return the vector of a text or a digest, or None if it is not stored."""
        key = self._key(item)
        if self._database is None:
            stored = _in_process.get(key)
        else:
            query = "SELECT (SELECT vector FROM vectors WHERE key = ?)"
            (stored,) = self._database.execute(query, (key,)).fetchone()
        return None if stored is None else np.frombuffer(stored, dtype="<f4")

    def put(self, items: Iterable[str], vectors: np.ndarray) -> None:
        """Store one vector for each item."""
        entries = {
            self._key(item): vector.tobytes()
            for item, vector in zip(items, vectors.astype("<f4"), strict=True)
        }
        if self._database is None:
            _in_process.add(entries)
        else:
            with self._database:
                statement = "REPLACE INTO vectors VALUES (?, ?)"
                self._database.executemany(statement, entries.items())

    def vectors(
        self, items: list[str], width: int, encode: Encoder, progress: dict[str, Any]
    ) -> np.ndarray:
        """Return each item's vector, or zeros for ``""``, encoding only the new ones.

        ``progress`` holds the options of the bar that counts them.
        """
        vector_of = {item: self.get(item) for item in items}
        vector_of[""] = np.zeros(width, dtype=np.float32)
        new = [item for item, vector in vector_of.items() if vector is None]
        with tqdm(total=len(new), **progress) as bar:
            for batch, vectors in encode(new):
                self.put(batch, vectors)
                vector_of.update(zip(batch, vectors, strict=True))
                bar.update(len(batch))
        rows = np.array([vector_of[item] for item in items], dtype=np.float32)
        return rows.reshape(len(items), width)

    def _key(self, item: str) -> bytes:
        content = (self._fingerprint + item).encode()
        return hashlib.blake2b(content, digest_size=16).digest()


@contextmanager
def open_cache(fingerprint: str, memory: Any) -> Iterator[VectorCache]:
    """Open the cache of an estimator's ``memory``: a folder, a ``Memory`` or None."""
    is_path = isinstance(memory, os.PathLike)
    folder = check_memory(os.fspath(memory) if is_path else memory).location
    if folder is None:
        yield VectorCache(fingerprint, None)
        return
    path = Path(folder).expanduser() / "vectors.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=60)) as database:
        database.execute(
            "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)"
        )
        yield VectorCache(fingerprint, database)
