"""Training sets from the counts, beside those of the release from stored rows."""

import hashlib
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import h3.api.basic_int as h3
import numpy as np
import psutil
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from bench.history.common import FIRST_MINUTE, Findings, seconds_of, write_events
from bench.support import cities
from bench.support.harness import CHECKOUT, Bench, own_stack, released_launcher
from hexlake.base.console import say

_FORMATS = ("csv", "parquet")
_LABELS_AT_ONCE = 500_000


def measure(city_count: int, minutes: int, labels: int, labels_for_memory: int) -> Findings:
    load = cities.first(city_count)
    with released_launcher() as launcher, own_stack(launcher) as bench:
        say("The release")
        old, old_digests = _train(_loaded(bench, load, minutes), load, minutes, labels)
    with own_stack(CHECKOUT / "hexlake") as empty:
        say("This checkout")
        bench = _loaded(empty, load, minutes)
        new, new_digests = _train(bench, load, minutes, labels)
        if old_digests != new_digests:
            raise SystemExit("The release gives another training set than this checkout")
        say(f"  {labels_for_memory:,} labels")
        _write_labels(bench.folder / "many.parquet", load, minutes, labels_for_memory)
        many_seconds, peak = _with_peak_memory(bench, "many.parquet")
        say(f"  {many_seconds:.0f} s, with at most {peak / 1e6:.0f} MB")
        bench.run("maintain")
        share = _bytes(bench, "packed_counts") / _bytes(bench, "features")
    rows: list[list[object]] = [
        [f"{labels:,} labels in {kind}", program, round(seconds[kind], 1)]
        for kind in _FORMATS
        for program, seconds in (("release", old), ("now", new))
    ]
    rows.append([f"{labels_for_memory:,} labels in parquet", "now", round(many_seconds, 1)])
    figures = {
        "training_speedup": round(old["csv"] / new["csv"], 2),
        "training_speedup_parquet": round(old["parquet"] / new["parquet"], 2),
        "counts_share": round(share, 5),
        "launcher_peak_mb": round(peak / 1e6),
    }
    return Findings(rows, figures)


def _loaded(bench: Bench, load: list[cities.City], minutes: int) -> Bench:
    bench = bench.within(load)
    name = write_events(bench, load, range(minutes), per_actor=1)
    for side in ("demand", "supply"):
        bench.run("load", name, "--side", side, "--yes")
    return bench


def _train(
    bench: Bench, load: list[cities.City], minutes: int, labels: int
) -> tuple[dict[str, float], list[str]]:
    """By the labels' format: the seconds, and a digest of the features."""
    _write_labels(bench.folder / "few.parquet", load, minutes, labels // 5)
    bench.run("training-set", "few.parquet", "--out", "set.parquet")  # warms Trino up
    seconds, digests = {}, []
    for kind in _FORMATS:
        _write_labels(bench.folder / f"labels.{kind}", load, minutes, labels)
        seconds[kind] = seconds_of(bench, "training-set", f"labels.{kind}", "--out", "set.parquet")
        say(f"  {labels:,} labels in {kind}: {seconds[kind]:.1f} s")
        digests.append(_digest(bench.folder / "set.parquet"))
    return seconds, digests


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    for name in pq.read_schema(path).names:
        if "_ring" in name:
            values = pq.read_table(path, columns=[name])[name]
            if values.null_count:
                raise SystemExit(f"{values.null_count:,} labels lack {name}")
            digest.update(name.encode() + values.to_numpy().tobytes())
    return digest.hexdigest()


def _write_labels(path: Path, load: list[cities.City], minutes: int, count: int) -> None:
    open_writer = pyarrow.csv.CSVWriter if path.suffix == ".csv" else pq.ParquetWriter
    schema = next(_labels(load, minutes, 1)).schema
    with open_writer(str(path), schema) as writer:
        for table in _labels(load, minutes, count):
            writer.write_table(table)


def _labels(load: list[cities.City], minutes: int, count: int) -> Iterator[pa.Table]:
    """In no order of time or place."""
    places = np.array([h3.cell_to_latlng(cell) for city in load for cell in city.cells]).round(6)
    chance = np.random.default_rng(2)
    for first in range(0, count, _LABELS_AT_ONCE):
        size = min(_LABELS_AT_ONCE, count - first)
        seconds = 60 * FIRST_MINUTE + chance.uniform(90, 60 * minutes + 30, size)
        lat, lng = chance.choice(places, size).T
        yield pa.table(
            {
                "time": pa.array((seconds * 1e6).astype("int64"), pa.timestamp("us", "UTC")),
                "lat": lat,
                "lng": lng,
                "product": pa.array(chance.choice(list(cities.PRODUCTS), size)),
                "number": pa.array(np.arange(first, first + size)),
            }
        )


def _with_peak_memory(bench: Bench, labels: str) -> tuple[float, int]:
    """The command's seconds, and the most bytes that it had in memory."""
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(seconds_of, bench, "training-set", labels, "--out", "set.parquet")
        while wait([running], timeout=0.2).not_done:
            for child in psutil.Process().children():
                with suppress(OSError):
                    status = Path(f"/proc/{child.pid}/status").read_text()
                    peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
    return running.result(), 1024 * peak


def _bytes(bench: Bench, table: str) -> int:
    return int(bench.query(f'SELECT SUM(file_size_in_bytes) FROM "{table}$files"')[0][0])
