"""DuckDB spreads the counts with a join, and sums over time with window functions."""

import sys

import duckdb
import numpy as np
import pyarrow as pa

from bench.pipeline.scripts.counting import RINGS, WINDOWS, read_counts, ring_size

minute, source, cells, disks = read_counts(sys.argv[1])
sources, places = map(pa.array, np.indices(disks.shape).reshape(2, -1))
database = duckdb.connect(config={"preserve_insertion_order": False})
database.register("counts", pa.table({"minute": minute, "source": source}))
database.register(
    "disks", pa.table({"source": sources, "place": places, "cell": cells[disks.ravel()]})
)

spread = (f"COUNT(*) FILTER (place < {ring_size(r)}) AS count{r}" for r in RINGS)
running = (f"CAST(SUM(count{r}) OVER by_time AS INTEGER) AS total{r}" for r in RINGS)
features = (
    f"CAST(total{r} - LAG(total{r}, {w}, 0) OVER by_time AS FLOAT) "
    f"/ CAST({ring_size(r) * w} AS FLOAT) AS ring{r}_{w}min"
    for r in RINGS
    for w in WINDOWS
)
database.execute(
    f"""
    COPY (
        WITH spread AS (
            SELECT cell, minute, {", ".join(spread)}
            FROM counts JOIN disks USING (source)
            GROUP BY cell, minute
        ), running AS (
            SELECT cell, minute, LEAD(minute) OVER by_time AS next_minute, {", ".join(running)}
            FROM spread
            WINDOW by_time AS (PARTITION BY cell ORDER BY minute ROWS UNBOUNDED PRECEDING)
        ), filled AS (
            SELECT * EXCLUDE (minute, next_minute),
                UNNEST(RANGE(minute, LEAST(minute + {WINDOWS[-1]}, next_minute))) AS minute
            FROM running
        )
        SELECT TO_TIMESTAMP(60 * (minute + 1)) AS window_end, cell, {", ".join(features)}
        FROM filled
        WINDOW by_time AS (PARTITION BY cell ORDER BY minute)
    ) TO ? (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, PER_THREAD_OUTPUT)
    """,
    [sys.argv[2]],
)
