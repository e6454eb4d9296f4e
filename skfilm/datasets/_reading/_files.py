"""From a path, folder, archive or open file to named bytes."""

import bz2
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from isal import igzip, igzip_lib

MAX_BYTES = 2**30
MAX_CELLS = 50_000_000
MAX_COLUMNS = 20_000

ZIP_MAGIC = b"PK\x03\x04"
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": igzip.open,  # Twice as quick as the gzip module.
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_TABLE_SUFFIXES = {".csv", ".tsv", ".dat", ".json", ".jsonl", ".ndjson", ".xlsx"}
_TABLE_SUFFIXES |= {".parquet", ".txt"}
_LITTER = (".", "~$", "readme", "license")
_DAMAGE: tuple[Any, ...] = (
    OSError,
    EOFError,
    RuntimeError,
    zlib.error,
    igzip_lib.IsalError,
    lzma.LZMAError,
)


@dataclass
class File:
    """A file that is read only when wanted, as archives hold much else."""

    name: str
    load: Callable[[], bytes | str]

    def read(self) -> bytes | str:
        """Return the unpacked content: text if the file was opened as text."""
        content = self.load()
        for magic, decompress in _DECOMPRESSORS.items():
            if isinstance(content, bytes) and content.startswith(magic):
                with unpacking(self.name), decompress(io.BytesIO(content)) as stream:
                    return _read_within_limit(stream, self.name)
        return content


def list_files(source: Any) -> list[File]:
    """Return the one file that a source is, or those in its folder or archive."""
    if hasattr(source, "read"):
        name = Path(str(getattr(source, "name", "file"))).name
        content = _read_within_limit(source, name)
    elif not isinstance(source, str | os.PathLike):
        raise TypeError(
            f"Expected a path, an open file or a frame, not {type(source).__name__}."
        )
    elif (path := Path(source).expanduser()).is_dir():
        files = [
            File(inner.relative_to(path).as_posix(), partial(_read_path, inner))
            for inner in path.iterdir()
            if inner.is_file()
        ]
        return _tables_among(files, path.name)
    else:
        name, content = path.name, _read_path(path)

    if isinstance(content, bytes) and content.startswith(ZIP_MAGIC):
        archive = open_archive(content, name)
        if "[Content_Types].xml" not in archive.namelist():  # A workbook is a zip too.
            members = [
                File(member, partial(_read_member, archive, member))
                for member in archive.namelist()
            ]
            return _tables_among(members, name)
    return [File(name, lambda: content)]


def open_archive(content: bytes, name: str) -> zipfile.ZipFile:
    """Open a zip, unless it would unpack past the limit."""
    with unpacking(name):
        archive = zipfile.ZipFile(io.BytesIO(content))
    # zipfile never yields more than a member's declared size.
    check_bytes(sum(member.file_size for member in archive.infolist()), name)
    return archive


@contextmanager
def unpacking(name: str, *errors: type[Exception]) -> Iterator[None]:
    """Turn a library's complaint about a damaged file into our own error."""
    complaints: tuple[type[Exception], ...] = (*_DAMAGE, zipfile.BadZipFile, *errors)
    try:
        yield
    except complaints as error:
        raise ValueError(
            f"{name} is damaged, cut off or locked ({error}). Fetch it again."
        ) from error


def check_bytes(n_bytes: int, name: str) -> None:
    """Refuse a file that is too large once unpacked."""
    if n_bytes > MAX_BYTES:
        raise ValueError(
            f"{name} unpacks to over the limit of {MAX_BYTES:,} bytes. Split it."
        )


def check_cells(n_rows: int, n_columns: int, name: str) -> None:
    """Refuse a table that a small, sparse file would blow up into."""
    if n_rows * n_columns > MAX_CELLS or n_columns > MAX_COLUMNS:
        raise ValueError(
            f"{name} has {n_rows:,} rows of {n_columns:,} columns, over the limit of "
            f"{MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns. Split it."
        )


def _read_within_limit(stream: IO[Any], name: str) -> Any:
    chunks = [stream.read(0)]
    n_bytes = 0
    while chunk := stream.read(2**24):
        n_bytes += len(chunk)
        check_bytes(n_bytes, name)
        chunks.append(chunk)
    return chunks[0].join(chunks)


def _read_path(path: Path) -> bytes:
    check_bytes(path.stat().st_size, path.name)
    with path.open("rb") as stream:
        return _read_within_limit(stream, path.name)


def _read_member(archive: zipfile.ZipFile, member: str) -> bytes:
    with unpacking(member), archive.open(member) as stream:
        return _read_within_limit(stream, member)


def _tables_among(files: list[File], container: str) -> list[File]:
    """Keep what may be a table, the shallowest first, without the system's litter."""
    tables = [
        file
        for file in files
        if _TABLE_SUFFIXES.intersection(PurePosixPath(file.name.lower()).suffixes)
        and not any(part.startswith(_LITTER) for part in file.name.lower().split("/"))
    ]
    if not tables:
        raise ValueError(
            f"{container} holds no CSV, xlsx, JSON or Parquet file. Add one."
        )
    return sorted(tables, key=lambda file: (file.name.count("/"), file.name))
