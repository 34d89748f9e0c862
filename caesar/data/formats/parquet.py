"""Parquet, as Hugging Face and pandas write it."""

from typing import Any

from caesar.data import tables
from caesar.data.tables import File, Row, Table
from caesar.errors import InputError

_BATCH_BYTES = 2**24


def recognise(file: File) -> bool:
    return file.data.startswith(b"PAR1")


def read(file: File) -> dict[str, Table]:
    import pyarrow as pa  # slow to import

    try:
        rows = _checked(file.data, file.name).to_pylist()
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"{file.name} is a damaged or incomplete Parquet file. Copy or save it again."
        ) from error
    return {"": Table.of([Row(f"row {n}", cells) for n, cells in enumerate(rows, 1)])}


def _checked(data: bytes, name: str) -> Any:
    """A value that is stored once may stand in every row, so it is measured before it is copied."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    metadata = pq.read_metadata(pa.BufferReader(data))
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    size = sum(chunk.total_uncompressed_size for chunk in chunks)
    tables.check_size(name, size, metadata.num_rows, values=sum(c.num_values for c in chunks))
    repeated = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=sorted(repeated))
    # In this encoding a value borrows from the one before, so each may be as long as all of them.
    borrowed = sum(c.total_uncompressed_size for c in chunks if "DELTA_BYTE_ARRAY" in c.encodings)
    at_once = min(1 + _BATCH_BYTES // (borrowed or 1), tables.MOST_ROWS)
    parts, size = [], 0
    for index in range(len(groups)):
        for part in file.iter_batches(at_once, [index], use_threads=False):
            parts.append(part)
            size += sum(map(_size, part.columns))
            tables.check_size(name, size)
    table = pa.Table.from_batches(parts, file.schema_arrow)
    return table.drop_columns([c for c in table.column_names if c.startswith("__index_level")])


def _size(array: Any) -> int:
    import pyarrow as pa
    import pyarrow.compute as pc

    if isinstance(array, pa.DictionaryArray):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if isinstance(array, pa.StructArray):
        return sum(map(_size, array.flatten()))
    return _size(array.values) if pa.types.is_nested(array.type) else int(array.nbytes)
