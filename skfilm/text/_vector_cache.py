"""Remember each text's vector, so that the fits of a search share the work."""

import hashlib
import sqlite3
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

# 150 MB of MiniLM vectors.
_MOST_IN_PROCESS = 100_000
_in_process: OrderedDict[bytes, bytes] = OrderedDict()


class VectorCache:
    """One model's vectors: all in a database or, without one, the latest in memory."""

    def __init__(self, fingerprint: str, database: sqlite3.Connection | None) -> None:
        self._fingerprint = fingerprint
        self._database = database

    def get(self, text: str) -> np.ndarray | None:
        """Return a text's vector, or None if it has not been stored."""
        key = self._key(text)
        if self._database is None:
            stored = _in_process.get(key)
        else:
            query = "SELECT (SELECT vector FROM vectors WHERE key = ?)"
            (stored,) = self._database.execute(query, (key,)).fetchone()
        return None if stored is None else np.frombuffer(stored, dtype="<f4")

    def put(self, texts: Iterable[str], vectors: np.ndarray) -> None:
        """Store one vector for each text."""
        entries = zip(
            map(self._key, texts), map(bytes, vectors.astype("<f4")), strict=True
        )
        if self._database is None:
            _in_process.update(entries)
            while len(_in_process) > _MOST_IN_PROCESS:
                _in_process.popitem(last=False)
        else:
            with self._database:
                self._database.executemany(
                    "REPLACE INTO vectors VALUES (?, ?)", entries
                )

    def _key(self, text: str) -> bytes:
        return hashlib.blake2b(
            (self._fingerprint + text).encode(), digest_size=16
        ).digest()


@contextmanager
def open_cache(fingerprint: str, folder: str | Path | None) -> Iterator[VectorCache]:
    """Open the cache in a folder or, if there is none, this process's."""
    if folder is None:
        yield VectorCache(fingerprint, None)
        return
    Path(folder).mkdir(parents=True, exist_ok=True)
    with closing(
        sqlite3.connect(Path(folder) / "sentence_vectors.sqlite", timeout=60)
    ) as database:
        database.execute(
            "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)"
        )
        yield VectorCache(fingerprint, database)
