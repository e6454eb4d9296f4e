"""From a file's content to raw tables: frames under the file's own headers.

A raw table's index holds each row's number in the file, and is named for the file.
"""

import io

import charset_normalizer
import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._delimited import read_delimited
from skfilm.datasets._reading._files import (
    ZIP_MAGIC,
    File,
    check_bytes,
    check_cells,
    unpacking,
)
from skfilm.datasets._reading._headers import known_in
from skfilm.datasets._reading._json import is_json, read_json
from skfilm.datasets._reading._layout import no_header_error, trim
from skfilm.datasets._reading._workbook import read_workbook

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
_OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"


def read_tables(file: File, context: ReadContext) -> list[pd.DataFrame]:
    """Return a file's film tables. Its content tells its format, whatever its name."""
    content = file.read()
    if isinstance(content, bytes):
        if content.startswith(ZIP_MAGIC):
            return read_workbook(content, file.name, context)
        if content.startswith(b"PAR1"):
            return [from_frame(_read_parquet(content, file.name), file.name, context)]
        if content.startswith(_OLD_EXCEL_MAGIC):
            raise ValueError(
                f"{file.name} is an old or locked Excel file. Save it as plain .xlsx."
            )
    text = decode(content, file.name, context)
    del content
    if is_json(text, file.name):
        return [from_frame(read_json(text, file.name, context), file.name, context)]
    return [read_delimited(text, file.name, context)]


def decode(content: bytes | str, name: str, context: ReadContext) -> str:
    """Return a file's text."""
    if isinstance(content, bytes):
        encodings = [context.encoding] if context.encoding else _ENCODINGS
        best = charset_normalizer.from_bytes(content, cp_isolation=encodings).best()
        if best is None:
            raise ValueError(
                f"{name} isn't text in {', '.join(encodings)}. "
                "Save it as UTF-8, or name its encoding with encoding=."
            )
        content = str(best)
    return content.removeprefix("\ufeff").replace("\x00", "")


def from_frame(frame: pd.DataFrame, name: str, context: ReadContext) -> pd.DataFrame:
    """Return a frame as a raw table. A named index is one of its columns."""
    named = [level for level in frame.index.names if level and level not in frame]
    table = frame.reset_index(named) if named else frame
    headers = [str(header) for header in table.columns]
    check_cells(len(table), len(headers), name)
    if not known_in(headers, context):
        raise no_header_error(name, headers)
    rows = pd.RangeIndex(1, len(table) + 1, name=f"{name} row")
    return trim(table.set_axis(rows), headers, context)


def _read_parquet(content: bytes, name: str) -> pd.DataFrame:
    import pyarrow.parquet as pq
    from pyarrow import ArrowException

    with unpacking(name, ArrowException):
        parquet = pq.ParquetFile(io.BytesIO(content))
        about = parquet.metadata
        groups = map(about.row_group, range(about.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), name)
        check_cells(about.num_rows, about.num_columns, name)
        return parquet.read().to_pandas()
