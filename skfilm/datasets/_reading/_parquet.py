"""Parquet, which can hold a long text once for a million cells."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skfilm.datasets._reading._files import check_bytes, check_cells, unpacking


def read_parquet(content: bytes, name: str) -> pd.DataFrame:
    """Read a file, after measuring what it unpacks to without unpacking it."""
    import pyarrow.parquet as pq

    with unpacking(name):
        parquet = pq.ParquetFile(io.BytesIO(content))
        about = parquet.metadata
        check_cells(about.num_rows, about.num_columns, name)
        groups = list(map(about.row_group, range(about.num_row_groups)))
        chunks = [group.column(i) for group in groups for i in range(about.num_columns)]
        check_bytes(sum(chunk.total_uncompressed_size for chunk in chunks), name)
        # Each item of a list takes memory, even where all are alike.
        check_bytes(8 * sum(chunk.num_values for chunk in chunks), name)

        # Text is measured as a dictionary, or, where it is stored as differences and
        # Arrow can't make one, a few rows at a time.
        is_delta = any("BYTE_ARRAY" in e for chunk in chunks for e in chunk.encodings)
        coded = [] if is_delta else [column.path for column in parquet.schema]
        packed = pq.ParquetFile(io.BytesIO(content), read_dictionary=coded)
        n_bytes = 0
        for group in range(len(groups)):
            for batch in packed.iter_batches(
                64 if is_delta else 2**16, [group], use_threads=False
            ):
                n_bytes += sum(map(_unpacked_size, batch.columns))
                check_bytes(n_bytes, name)
        return parquet.read().to_pandas()


def _unpacked_size(values: pa.Array) -> int:
    if pa.types.is_dictionary(values.type):
        lengths = pc.binary_length(values.dictionary).take(values.indices)
        return pc.sum(lengths).as_py() or 0
    if pa.types.is_struct(values.type):
        return sum(map(_unpacked_size, values.flatten()))
    is_nested = pa.types.is_nested(values.type)
    return _unpacked_size(values.values) if is_nested else values.nbytes
