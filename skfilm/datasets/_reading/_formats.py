"""From a file's content to raw tables: frames under the file's own headers.

A raw table's index holds each row's number in the file, and is named for the file.
"""

import codecs

import chardet
import pandas as pd
import pyarrow as pa

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._delimited import read_delimited
from skfilm.datasets._reading._files import ZIP_MAGIC, File, check_cells
from skfilm.datasets._reading._headers import known_in
from skfilm.datasets._reading._json import is_json, read_json, unnest
from skfilm.datasets._reading._layout import no_header_error, trim
from skfilm.datasets._reading._parquet import read_parquet
from skfilm.datasets._reading._workbook import read_workbook

# Given all that it knows to choose from, chardet misreads short Windows files.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_ENCODINGS += ["cp1252", "gb18030", "cp949", "cp932", "cp1251"]


def read_tables(file: File, context: ReadContext) -> list[pd.DataFrame]:
    """Return a file's film tables. Its content tells its format, whatever its name."""
    content = file.read()
    if isinstance(content, bytes) and content.startswith(ZIP_MAGIC):
        return read_workbook(content, file.name, context)
    if isinstance(content, bytes) and content.startswith(b"PAR1"):
        return [from_frame(read_parquet(content, file.name), file.name, context)]
    content = as_utf8(content, file.name, context)
    if is_json(content, file.name):
        frame = read_json(content.decode(), file.name, context)
        return [from_frame(frame, file.name, context)]
    return [read_delimited(content, file.name, context)]


def as_utf8(content: bytes | str, name: str, context: ReadContext) -> bytes:
    """Return a file's text in UTF-8, which Arrow reads and most files already are."""
    if isinstance(content, bytes):
        encoding = (
            context.encoding
            or chardet.detect(
                content, include_encodings=_ENCODINGS, max_bytes=len(content) or 1
            )["encoding"]
        )
        if encoding is None:
            raise ValueError(
                f"{name} isn't text. If it is an old or locked Excel file, or of "
                "another program, save it as plain .xlsx or CSV. If it is an archive, "
                "unpack it. If it is text after all, name its encoding with encoding=."
            )
        try:
            if encoding == "utf-8":  # Arrow checks it much sooner than Python decodes.
                pa.array([content], pa.large_binary()).cast(pa.large_string())
            else:
                content = content.decode(encoding)
        except (ValueError, LookupError) as error:
            raise ValueError(
                f"{name} isn't text in {encoding}, or is cut off ({error}). Save it as "
                "UTF-8, or name its encoding with encoding=."
            ) from error
    utf8 = content.encode(errors="replace") if isinstance(content, str) else content
    return utf8.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"")


def from_frame(frame: pd.DataFrame, name: str, context: ReadContext) -> pd.DataFrame:
    """Return a frame as a raw table. A named index is one of its columns."""
    named = [level for level in frame.index.names if level and level not in frame]
    table = frame.reset_index(named) if named else frame
    check_cells(len(table), len(table.columns), name)
    rows = pd.RangeIndex(1, len(table) + 1, name=f"{name} row")
    table = unnest(table.set_axis(rows), name, context)
    headers = [str(header) for header in table.columns]
    if not known_in(headers, context):
        raise no_header_error(name, headers)
    return trim(table, headers, context)
