"""Sparse matrices spread the counts over each ring, and PyArrow writes each hour."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from bench.pipeline.scripts.counting import RINGS, WINDOWS, read_counts, ring_size

LONGEST = WINDOWS[-1]

minute, source, cells, disks = read_counts(sys.argv[1])


def spreading(inner: int, outer: int) -> Any:
    """From each cell with a count to those that one ring has more than the ring before."""
    targets = disks[:, inner:outer].ravel()
    starts = np.arange(0, len(targets) + 1, outer - inner)
    ones = np.ones(len(targets), np.float32)
    return sparse.csr_array((ones, targets, starts), shape=(len(disks), len(cells)))


sizes = [ring_size(ring) for ring in RINGS]
annuli = list(map(spreading, [0, *sizes], sizes))


def write_hour(first_end: int) -> None:
    """Row n of `totals` sums the minutes before `first_end - LONGEST + n`."""
    row = minute - (first_end - LONGEST) + 1
    is_held = (row > 0) & (row < LONGEST + 60)
    ones = np.ones(is_held.sum(), np.float32)
    counts = sparse.csr_array((ones, (row[is_held], source[is_held])), (LONGEST + 60, len(disks)))
    totals: list[Any] = []
    for annulus in annuli:
        added = (counts @ annulus).toarray()
        for n in range(1, len(added)):
            added[n] += added[n - 1]
        totals.append(added + totals[-1] if totals else added)
    occupied = np.flatnonzero(totals[-1][LONGEST:] - totals[-1][:60])
    ends, places = np.divmod(occupied, len(cells))
    columns = {
        "window_end": pa.array((first_end + ends) * 60_000_000, pa.timestamp("us", "UTC")),
        "cell": cells[places],
    }
    for ring, total in zip(RINGS, totals, strict=True):
        for window in WINDOWS:
            sums = (total[LONGEST:] - total[LONGEST - window :][:60]).take(occupied)
            sums /= np.float32(ring_size(ring) * window)
            columns[f"ring{ring}_{window}min"] = sums
    pq.write_table(
        pa.table(columns),
        f"{sys.argv[2]}/{first_end}.parquet",
        compression="zstd",
        compression_level=1,
        use_dictionary=False,
        write_statistics=False,
    )


hours = np.unique(np.concatenate([minute + 1, minute + LONGEST]) // 60)
with ThreadPoolExecutor(os.cpu_count()) as pool:
    list(pool.map(write_hour, 60 * hours))
