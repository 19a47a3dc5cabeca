"""Holds parsed records on disk until every file has been read to its end."""

import gzip
import json
from collections.abc import Iterator
from typing import IO

from hexlake.base.errors import HexlakeError
from hexlake.reading.records import Record

# Flink reads the parts in parallel.
_PART_BYTES = 16_000_000

_ENCODER = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False)


class Staging:
    """Gzipped JSON Lines, in the shape of `staged_records` in sql/pipeline/batch/records.sql."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._part_sizes: list[int] = []
        self._pending = bytearray()

    def add(self, source: str, record: Record) -> None:
        fields = record._asdict()
        fields["source"] = source
        for name, (_, value) in fields.pop("measures").items():
            fields[f"{name}_value"] = None if value is None else str(value)
        if record.event_time:
            fields["event_time"] = record.event_time.isoformat(sep=" ").replace("+00:00", "Z")
        self._pending += f"{_ENCODER.encode(fields)}\n".encode()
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
            self._part_sizes.append(self._scratch.write(gzip.compress(self._pending, 1)))
        except OSError as error:
            raise HexlakeError(
                f"Cannot keep the parsed rows in a temporary file: {error.strerror}. "
                "Set TMPDIR to a folder with more room. Nothing was stored."
            ) from error
        self._pending.clear()
