"""From a path, folder, archive or open file to named bytes."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from xopen import xopen

MAX_BYTES = 2**30
MAX_CELLS = 50_000_000
MAX_COLUMNS = 20_000

ZIP_MAGIC = b"PK\x03\x04"
_TABLE = re.compile(
    r"(?i)(\.(csv|tsv|txt|dat|jsonl?|ndjson|xls[xm]|parquet)|\bu\.(data|item))(\.|$)"
)
_IGNORED = re.compile(r"(?i)(^|/)(\.|~\$|(readme|licen[cs]e)(\.\w+)?$)")


class TooLargeError(ValueError):
    """A file is past one of the limits."""


@dataclass
class File:
    """A file that is read only when wanted, as archives hold much else."""

    name: str
    load: Callable[[], bytes | str]

    def read(self) -> bytes | str:
        """Return the unpacked content: text if the file was opened as text."""
        content = self.load()
        if isinstance(content, str):
            return content
        packed = io.BytesIO(content)
        with unpacking(self.name), xopen(packed, "rb", threads=0) as stream:
            return (
                content if stream is packed else _read_within_limit(stream, self.name)
            )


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
        files = []
        for inner in path.iterdir():
            if inner.suffix == ".zip" and _is_table(inner.name):
                files += list_files(inner)
            elif inner.is_file():
                files.append(File(inner.name, partial(_read_path, inner)))
        return _tables_among(files, path.name)
    else:
        name, content = path.name, _read_path(path)

    if isinstance(content, bytes) and content.startswith(ZIP_MAGIC):
        archive = open_archive(content, name)
        if not is_workbook(archive):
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


def is_workbook(archive: zipfile.ZipFile) -> bool:
    """Tell an xlsx file, which is a zip too, from an archive of files."""
    return "[Content_Types].xml" in archive.namelist()


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    """Turn a library's complaint about a damaged file into our own error."""
    try:
        yield
    except (TooLargeError, MemoryError):
        raise
    except Exception as error:  # Each format's library has errors of its own.
        raise ValueError(
            f"{name} is damaged, cut off or locked ({error}). Fetch it again."
        ) from error


def check_bytes(n_bytes: int, name: str) -> None:
    """Refuse a file that is too large once unpacked."""
    if n_bytes > MAX_BYTES:
        raise TooLargeError(
            f"{name} unpacks to over the limit of {MAX_BYTES:,} bytes. Split it."
        )


def check_cells(n_rows: int, n_columns: int, name: str) -> None:
    """Refuse a table that a small, sparse file would blow up into."""
    if n_rows * n_columns > MAX_CELLS or n_columns > MAX_COLUMNS:
        raise TooLargeError(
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


def _is_table(name: str) -> bool:
    return bool(_TABLE.search(name)) and not _IGNORED.search(name)


def _tables_among(files: list[File], container: str) -> list[File]:
    """Keep what may be a table, the shallowest first, without hidden files."""
    tables = [file for file in files if _is_table(file.name)]
    if not tables:
        raise ValueError(
            f"{container} holds no CSV, xlsx, JSON or Parquet file, only "
            f"{[file.name for file in files[:3]]}. Give the path of the table itself, "
            "or save it in one of those formats."
        )
    return sorted(tables, key=lambda file: (file.name.count("/"), file.name))
