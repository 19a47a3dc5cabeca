"""`hexlake load` against scripts that a user would write, as whole commands on real positions."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import duckdb

from bench.support.harness import CHECKOUT, Bench
from hexlake.base.console import say
from hexlake.workflows.opening import prepared_schema

POSITIONS = CHECKOUT.parent / "shared/data/capmetro_bus_2017-03-21.csv"
SCRIPTS = ("scipy", "duckdb")

_DAYS = (date(2017, 3, 20), date(2017, 3, 21), date(2017, 3, 22))


@dataclass(frozen=True)
class Contest:
    events: int
    rows: int

    #: By program. The seconds are the median of the rounds.
    seconds: dict[str, float]
    bytes_per_row: dict[str, float]


def measure(bench: Bench, scripts: Sequence[str], copies: int, lines: int, rounds: int) -> Contest:
    """The programs take turns. Loads of one day warm the stack up, if there are several rounds."""
    path = bench.folder / "positions.csv"
    _write_copies(path, 1, lines)
    for number in range(rounds - 1):
        _load(bench.using(schema=f"warm_up_{number}"), path)
    events = _write_copies(path, copies, lines)
    seconds, sizes, digests = defaultdict(list), {}, {}
    for number in range(rounds):
        lake = bench.using(schema=f"peers_{copies}_{number}")
        for program in ("hexlake", *scripts):
            with tempfile.TemporaryDirectory() as folder:
                if program == "hexlake":
                    seconds[program].append(_load(lake, path))
                    _download(lake, Path(folder))
                else:
                    seconds[program].append(_run_script(program, path, folder))
                say(f"  {program}: {seconds[program][-1]:.1f} s")
                if number == 0:
                    sizes[program] = sum(file.stat().st_size for file in Path(folder).iterdir())
                    digests[program] = _digest(folder)
    if len(set(digests.values())) > 1:
        raise SystemExit(f"The programs wrote different rows: {digests}")
    rows = digests["hexlake"][0]
    return Contest(
        events,
        rows,
        {program: statistics.median(times) for program, times in seconds.items()},
        {program: size / rows for program, size in sizes.items()},
    )


def _write_copies(path: Path, copies: int, most_lines: int) -> int:
    """The same trips on one day after another. Returns the number of rows."""
    if not POSITIONS.exists():
        raise SystemExit(f"The comparison with scripts needs ../shared/data/{POSITIONS.name}")
    header, *lines = POSITIONS.read_text().splitlines(keepends=True)
    lines = lines[:most_lines]
    with path.open("w") as file:
        file.write(header)
        for copy in range(copies):
            text = "".join(lines)
            for day in reversed(_DAYS):
                text = text.replace(f"{day}T", f"{day + timedelta(days=copy)}T")
            file.write(text)
    return copies * len(lines)


def _load(lake: Bench, path: Path) -> float:
    """Into a schema that has its tables, and no rows."""
    prepared_schema(lake.schema().stack)
    began = time.monotonic()
    lake.run("load", str(path), "--side", "supply", "--actor", "vehicle_id", "--yes")
    return time.monotonic() - began


def _run_script(name: str, path: Path, folder: str) -> float:
    began = time.monotonic()
    module = f"bench.pipeline.scripts.with_{name}"
    subprocess.run([sys.executable, "-m", module, path, folder], cwd=CHECKOUT, check=True)
    return time.monotonic() - began


def _download(lake: Bench, folder: Path) -> None:
    schema = lake.schema()
    for number, file in enumerate(schema.run("feature_files", side="supply")):
        (folder / f"{number}.parquet").write_bytes(schema.storage.get(file["file_path"]))


def _digest(folder: str) -> tuple[int, ...]:
    """The number of rows, and a hash of every bit of them that does not depend on their order."""
    rows = duckdb.read_parquet(f"{folder}/*.parquet")
    features = ", ".join(sorted(name for name in rows.columns if name.startswith("ring")))
    [digest] = rows.aggregate(
        f"COUNT(*), SUM(HASH(EPOCH_US(window_end), cell, {features}))"
    ).fetchall()
    return digest
