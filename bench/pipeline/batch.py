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

    from_events: float
    from_counts: float
    pyarrow: float


def measure(bench: Bench, duration: float) -> Writers:
    return Writers(
        _job_rate(bench, "features", duration),
        _job_rate(bench, "features_from_counts", duration),
        _pyarrow_rate(bench.schema(), duration),
    )


def _job_rate(bench: Bench, job: str, duration: float) -> float:
    """Recomputes the windows that the schema's stream has stored, and checks that they stay."""
    [(first, last)] = bench.query("SELECT MIN(window_end), MAX(window_end) FROM features")
    period = Period(first, last + MINUTE)
    columns = ", ".join(row[0] for row in bench.query("DESCRIBE features"))
    checksum = f"SELECT COUNT(*), CHECKSUM(ROW({columns})) FROM features"
    [(rows, streamed)] = bench.query(checksum)
    seconds: list[float] = []
    with writing(bench.schema().stack) as writer:
        while sum(seconds) < duration:  # the stream has warmed the engines up
            began = time.monotonic()
            writer.run_job(job, side="demand", **period.placeholders())
            seconds.append(time.monotonic() - began)
    if bench.query(checksum)[0][1] != streamed:
        raise SystemExit(f"The job {job} stored other rows than the stream")
    return int(rows) * len(seconds) / sum(seconds) / len(os.sched_getaffinity(0))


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
