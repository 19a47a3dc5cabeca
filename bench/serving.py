"""Lookups while cities are being published, the publisher's settings, and a training set."""

import random
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import h3.api.basic_int as h3
import pyarrow as pa
import pyarrow.parquet as pq

from bench.support import cities
from bench.support.feeding import streaming
from bench.support.harness import Bench, chosen_size, own_stack, percentile, report
from bench.support.meters import FEATURES_COMMITTER, Operators
from hexlake.base.console import say
from hexlake.base.times import EARLIEST
from hexlake.config.settings import Settings
from hexlake.lake.jobs import job_statements
from hexlake.online import Client, Status
from hexlake.services.online_addresses import reader_address
from hexlake.serving.placeholders import run_placeholders
from hexlake.serving.store import opened

TIME_TO_LIVE_MINUTES = 3

#: Rows per call, and parallelism.
SWEEP = ((1, 1), (1, 2), (100, 1), (1000, 1), (1000, 2), (10_000, 2))

_LOOKUPS_PER_SECOND = 50
_SECONDS_TO_CATCH_UP = 600


@dataclass(frozen=True)
class Size:
    cities: int = 20
    history_minutes: int = 1

    #: Of lookups.
    minutes: int = 3 * TIME_TO_LIVE_MINUTES

    #: How many settings of the sweep are tried, and for how long each.
    settings: int = len(SWEEP)
    seconds: float = 30
    labels: int = 1_000_000


TINY = Size(cities=1, history_minutes=4, minutes=1, settings=1, seconds=1, labels=1000)


@dataclass(frozen=True)
class Lookups:
    milliseconds: list[float]

    #: For each minute, from its end until a lookup gave it.
    served_seconds: list[float]
    stored_minutes: int


def await_catching_up(bench: Bench, client: Client, cell: int) -> None:
    """Until the newest minute that the stream has written is served. The start is not measured."""
    operators, started = Operators(bench.schema().stack), time.time()
    while time.time() < started + _SECONDS_TO_CATCH_UP:
        written = operators.watermark(FEATURES_COMMITTER) // 60_000
        served = client.lookup(cell, "economy").demand.window_end
        if served and served.timestamp() >= 60 * written:
            say(f"  The publisher has caught up, {time.time() - started:.0f} s after its start")
            return
        time.sleep(2)
    raise SystemExit("The publisher does not catch up")


def look_up_while_publishing(bench: Bench, size: Size) -> Lookups:
    """One lookup at a time, of any cell and product, at even intervals."""
    minutes = size.minutes
    cells = [cell for city in cities.first(size.cities) for cell in city.cells]
    chance, times = random.Random(1), []
    served: dict[datetime, float] = {}
    with streaming(bench, size.cities, size.seconds, 0.05, size.history_minutes):
        bench.run("publish", "start")
        schema = bench.schema()
        with Client(reader_address(schema.stack), schema.name) as client:
            await_catching_up(bench, client, cells[0])
            began, end = datetime.now(UTC), time.time() + 60 * minutes
            while time.time() < end or not served:
                place = h3.cell_to_latlng(chance.choice(cells))
                product = chance.choice(list(cities.PRODUCTS))
                asked = time.perf_counter()
                found = client.lookup(place, product).demand
                times.append(1000 * (time.perf_counter() - asked))
                if found.status is not Status.OK or not found.window_end:
                    raise SystemExit(f"A lookup gave {found.status}")
                if found.window_end > began:
                    served.setdefault(found.window_end, time.time() - found.window_end.timestamp())
                time.sleep(1 / _LOOKUPS_PER_SECOND)
        with opened(schema) as store:
            [kept] = store.connection.execute("SELECT COUNT(DISTINCT minute) FROM features")
    if len(served) < minutes - 1:
        raise SystemExit(f"Only {len(served)} of {minutes} minutes were served")
    bench.run("publish", "stop")
    return Lookups(times, list(served.values()), kept["count"])


def publishing_rate(bench: Bench, batch_rows: int, parallelism: int, seconds: float) -> float:
    """The shipped job, made to start at the lake's first minute, so that it never lacks rows."""
    schema = bench.using(
        time_to_live="1d", publish_batch_rows=str(batch_rows), publish_parallelism=str(parallelism)
    ).schema()
    with opened(schema) as store:
        store.connection.execute(f"DROP SCHEMA IF EXISTS {schema.name} CASCADE".encode())
        store.install()
        run = store.next_run()
        store.begin_run(run, schema.require(), 0, 0, [], [])
        store.connection.execute("CHECKPOINT")

        def arrived() -> tuple[float, int]:
            [row] = store.connection.execute("SELECT SUM(row_count) FROM arrivals")
            return time.monotonic(), int(row["sum"] or 0)

        with schema.stack.gateway().session() as session:
            values = run_placeholders(schema, run, dict.fromkeys(schema.sides, EARLIEST))
            session.run(job_statements(schema, "publish", job_name="sweep", **values))
        while not arrived()[1]:
            time.sleep(0.2)
        time.sleep(seconds / 6)
        began, before = arrived()
        time.sleep(seconds)
        ended, after = arrived()
        schema.stack.cluster().cancel("sweep")
        if after >= bench.query("SELECT COUNT(*) FROM features")[0][0]:
            raise SystemExit("The lake ran out of rows. Give more --minutes")
        check_rows(bench, store.connection.execute(_SAMPLE).fetchall())
    return (after - before) / (ended - began)


_SAMPLE = (
    "SELECT minute, product, cell, ring0_1min, ring5_8min, ring20_32min "
    "FROM (SELECT * FROM features WHERE side = 'demand' ORDER BY RANDOM() LIMIT 200) AS sample, "
    "unpacked(packed)"
)


def check_rows(bench: Bench, sample: list[dict[str, Any]]) -> None:
    cells = ", ".join(str(row["cell"]) for row in sample)
    stored = bench.query(
        "SELECT CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT), product, cell, ring0_1min, "
        f"ring5_8min, ring20_32min FROM features WHERE cell IN ({cells})"
    )

    def rounded(row: Any) -> tuple[object, ...]:
        return (*row[:3], *pa.array(row[3:], pa.float32()).to_pylist())

    if not {rounded(list(row.values())) for row in sample} <= set(map(rounded, stored)):
        raise SystemExit("The store holds rows that the lake does not")


def training_rate(bench: Bench, size: Size) -> float:
    """The whole command, from a CSV file to Parquet."""
    [(first, last)] = bench.query(
        "SELECT TO_UNIXTIME(MIN(window_end)), TO_UNIXTIME(MAX(window_end)) FROM features"
    )
    places = [h3.cell_to_latlng(cell) for city in cities.first(size.cities) for cell in city.cells]
    chance, products = random.Random(2), list(cities.PRODUCTS)
    with (bench.folder / "labels.csv").open("w") as labels:
        labels.write("time,lat,lng,product,number\n")
        for number in range(size.labels):
            when = datetime.fromtimestamp(chance.uniform(first + 30, last + 30), UTC)
            lat, lng = chance.choice(places)
            labels.write(f"{when},{lat:.6f},{lng:.6f},{chance.choice(products)},{number}\n")
    began = time.monotonic()
    bench.run("training-set", "labels.csv", "--out", "set.parquet")
    seconds = time.monotonic() - began
    found = pq.read_table(bench.folder / "set.parquet", columns=["number", "demand_ring20_32min"])
    if found["number"].to_pylist() != list(range(size.labels)) or found.column(1).null_count:
        raise SystemExit("The training set lacks labels or features")
    return size.labels / seconds


def main() -> None:
    size = chosen_size(__doc__, Size(), TINY)
    with own_stack() as unbounded:
        bench = unbounded.within(cities.first(size.cities))
        say(f"{size.cities} cities for {size.minutes} minutes")
        lookups = look_up_while_publishing(
            bench.using(time_to_live=f"{TIME_TO_LIVE_MINUTES}min"), size
        )
        times = lookups.milliseconds
        shares = ", ".join(f"p{n} {percentile(times, n / 100):.2f} ms" for n in (50, 90, 99))
        say(f"  {len(times):,} lookups: {shares}")
        say(f"  Seconds until served: {', '.join(f'{s:.1f}' for s in lookups.served_seconds)}")
        say(f"  The store ends with {lookups.stored_minutes} minutes")
        rates = {}
        for setting in SWEEP[: size.settings]:
            say("{} rows per call, parallelism {}".format(*setting))
            rates[setting] = publishing_rate(bench, *setting, size.seconds)
            say(f"  {rates[setting]:,.0f} rows/s")
        say(f"{size.labels:,} labels")
        training = training_rate(bench, size)
    shipped = (Settings().publish_batch_rows, Settings().publish_parallelism)
    one_by_one = max(rate for (rows, _), rate in rates.items() if rows == 1)
    figures = {
        "lookup_p99_ms": round(percentile(times, 0.99), 2),
        "lookup_p99_last_half_ms": round(percentile(times[len(times) // 2 :], 0.99), 2),
        "served_p99_s": round(percentile(lookups.served_seconds, 0.99), 1),
        "publish_speedup": round(max(rates.values()) / one_by_one, 1),
        "publish_rows_per_s": round(max(rates.values())),
        "training_rows_per_s": round(training),
    }
    rows = [[*key, round(rate), "as shipped" * (key == shipped)] for key, rate in rates.items()]
    report(["rows per call", "parallelism", "rows/s", ""], rows, figures)


if __name__ == "__main__":
    main()
