"""A batch run into Iceberg, against PyArrow writing the same rows."""

import io
import os
import time
from dataclasses import dataclass
from itertools import count

import pyarrow as pa
import pyarrow.parquet as pq

from bench.support.harness import Bench
from hexlake.base.period import MINUTE, Period
from hexlake.lake.schema import Schema
from hexlake.workflows.opening import writing


@dataclass(frozen=True)
class Writers:
    """In rows per second and core."""

    batch: float
    pyarrow: float


def measure(bench: Bench, duration: float) -> Writers:
    """Recomputes the windows that the schema's stream has stored, and checks that they stay."""
    [(first, last)] = bench.query("SELECT MIN(window_end), MAX(window_end) FROM features")
    period = Period(first, last + MINUTE)
    columns = ", ".join(row[0] for row in bench.query("DESCRIBE features"))
    checksum = f"SELECT COUNT(*), CHECKSUM(ROW({columns})) FROM features"
    streamed = bench.query(checksum)
    seconds: list[float] = []
    with writing(bench.schema().stack) as writer:
        while sum(seconds) < duration:  # the stream has warmed the engines up
            began = time.monotonic()
            writer.run_job("features", side="demand", **period.placeholders())
            seconds.append(time.monotonic() - began)
    if bench.query(checksum) != streamed:
        raise SystemExit("The batch run stored other rows than the stream")
    rows_per_second = streamed[0][0] * len(seconds) / sum(seconds)
    cores = len(os.sched_getaffinity(0))
    return Writers(rows_per_second / cores, _pyarrow_rate(writer.schema, duration))


def _pyarrow_rate(schema: Schema, duration: float) -> float:
    """From columns in memory to Parquet in memory, with the table's codec, on one thread."""
    path = schema.run("feature_files", side="demand")[0]["file_path"]
    file = pq.ParquetFile(pa.BufferReader(schema.storage.get(path)))
    batches = (batch for _ in count() for batch in file.iter_batches(1_000_000))
    rows, seconds = 0, 0.0
    while seconds < duration:
        table = pa.Table.from_batches([next(batches)])
        began = time.monotonic()
        pq.write_table(table, io.BytesIO(), compression="zstd")
        seconds += time.monotonic() - began
        rows += table.num_rows
    return rows / seconds
