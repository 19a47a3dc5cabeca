"""A batch run into Iceberg, against PyArrow writing the same rows."""

import io
import os
import time
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from bench.support.feeding import FIRST_MINUTE, start_of
from bench.support.harness import Bench
from hexlake.engines.storage import address_of
from hexlake.lake.schema import Schema
from hexlake.lake.writer import writing
from hexlake.period import Period

_SECONDS_MEASURED = 30


@dataclass(frozen=True)
class Writers:
    """In rows per second and core."""

    batch: float
    pyarrow: float


def measure(bench: Bench) -> Writers:
    """Recomputes the whole hours that the schema's stream has stored, and checks that they stay."""
    [(last_hour,)] = bench.query("SELECT DATE_TRUNC('hour', MAX(window_end)) FROM features")
    period = Period(start_of(FIRST_MINUTE), last_hour)
    columns = ", ".join(row[0] for row in bench.query("DESCRIBE features"))
    checksum = (
        f"SELECT COUNT(*), CHECKSUM(ROW({columns})) FROM features "
        f"WHERE window_end < TIMESTAMP '{last_hour}'"
    )
    streamed = bench.query(checksum)
    seconds: list[float] = []
    with writing(bench.schema().stack) as writer:
        while sum(seconds[1:]) < _SECONDS_MEASURED:  # the first run warms up
            began = time.monotonic()
            writer.run_job("features", lambda: None, side="demand", **period.placeholders())
            seconds.append(time.monotonic() - began)
    if bench.query(checksum) != streamed:
        raise SystemExit("The batch run stored other rows than the stream")
    rows_per_second = streamed[0][0] * len(seconds[1:]) / sum(seconds[1:])
    cores = len(os.sched_getaffinity(0))
    return Writers(rows_per_second / cores, _pyarrow_rate(writer.schema, period))


def _pyarrow_rate(schema: Schema, period: Period) -> float:
    """From columns in memory to Parquet in memory, with the table's codec, on one thread."""
    files = [f for f in schema.run("feature_files", side="demand") if f["hour_start"] in period]
    keys = [file["file_path"].removeprefix(address_of("")) for file in files]
    rows, seconds = 0, 0.0
    while seconds < _SECONDS_MEASURED:
        for key in keys:
            table = pq.read_table(pa.BufferReader(schema.storage.get(key)))
            began = time.monotonic()
            pq.write_table(table, io.BytesIO(), compression="zstd")
            seconds += time.monotonic() - began
            rows += table.num_rows
    return rows / seconds
