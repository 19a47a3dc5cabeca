"""Holds parsed records on disk until every file has been read to its end."""

from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa

from hexlake.base.errors import HexlakeError
from hexlake.reading.arrays import as_json_objects, as_lines, compute

#: Flink knows the compression by the name.
PART_NAME = "part-{}.json.zst"

# Flink reads the parts in parallel.
_PART_BYTES = 8_000_000


class Staging:
    """Compressed JSON Lines, shaped as `staged_records` in sql/pipeline/batch/records.sql."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._part_sizes: list[int] = []
        self._pending = bytearray()

    def add(self, source: str, batch: pa.Table) -> None:
        names = [name for name in batch.column_names if not name.endswith("_text")]
        fields: dict[str, Any] = {name: batch[name].combine_chunks() for name in names}
        times = fields["event_time"].cast(pa.timestamp("us")).cast(pa.string())
        fields["event_time"] = compute.binary_join_element_wise(times, "Z", "")
        fields["source"] = pa.repeat(source, len(batch))
        self._pending += as_lines(as_json_objects(fields)) + b"\n"
        if len(self._pending) > _PART_BYTES:
            self._flush()

    def parts(self) -> Iterator[bytes]:
        self._flush()
        self._scratch.seek(0)
        return (self._scratch.read(size) for size in self._part_sizes)

    def _flush(self) -> None:
        if not self._pending:
            return
        try:
            packed = pa.Codec("zstd", 1).compress(self._pending, asbytes=True)
            self._part_sizes.append(self._scratch.write(packed))
        except OSError as error:
            raise HexlakeError(
                f"Cannot keep the parsed rows in a temporary file: {error.strerror}. "
                "Set TMPDIR to a folder with more room. Nothing was stored."
            ) from error
        self._pending.clear()
