"""The shipped stream, from a filled topic to committed tables, with its windows full."""

import time
from dataclasses import dataclass

from bench.support import cities
from bench.support.feeding import FIRST_MINUTE, fill, start_of
from bench.support.harness import Bench
from bench.support.meters import FEATURES_COMMITTER, Operators, cpu_seconds, process_of
from hexlake.lake.live_jobs import active_stream


@dataclass(frozen=True)
class Capacity:
    city_minutes: int
    events: int
    rows: int
    seconds: float
    cpu_seconds: dict[str, float]
    state_bytes: int
    resident_bytes: int
    bytes_per_row: float
    bytes_per_event: float

    @property
    def cities_in_real_time(self) -> float:
        """A row that is not written does not count: a whole city makes 400 a second."""
        return self.rows / cities.MOST_ROWS_PER_MINUTE * 60 / self.seconds

    @property
    def cpu_per_city_minute(self) -> float:
        return sum(self.cpu_seconds.values()) / self.city_minutes


@dataclass(frozen=True)
class Shares:
    """By subtask."""

    records: list[float]
    rows: list[float]


def await_minute(bench: Bench, minute: int) -> None:
    """Until every window that ends by the start of this minute has reached the sink."""
    operators = Operators(bench.schema().stack)
    while operators.watermark(FEATURES_COMMITTER) + 1 < 60_000 * minute:
        time.sleep(1)


def fill_windows(bench: Bench, load: list[cities.City], until: int) -> int:
    """Leaves a stopped stream whose windows are full of the minutes before `until`.

    To save time, each actor sends one event, and the features of these minutes are not written.
    The windows hold just what they would otherwise. Returns the number of events.
    """
    longest = bench.schema().features.windows[-1]
    sent = fill(bench, load, range(until - longest, until), per_actor=1)
    windows = "demand.tile_windows" if bench.launcher else "`${sides.name}`.tile_windows"
    without_rows = f"{windows} WHERE counts IS NULL"
    with bench.edited("sql/pipeline/stream/both_sides.sql", windows, without_rows):
        bench.run("stream", "start", "--clock", "data")
        await_minute(bench, until)
        bench.run("stream", "stop")
    return sent


def measure(bench: Bench, load: list[cities.City], minutes: int) -> Capacity:
    """The time runs from the job's submission, restore included, to its last commit."""
    bench = bench.within(load)
    measured = range(FIRST_MINUTE, FIRST_MINUTE + minutes)
    earlier = fill_windows(bench, load, measured.start)
    sent = fill(bench, load, measured)

    schema = bench.schema()
    cluster, task_manager = (
        schema.stack.cluster(),
        process_of(schema.stack, "taskmanager-1"),
    )
    operators = Operators(schema.stack)
    cpu_before = cpu_seconds(schema.stack)
    bench.run("stream", "start")
    job = active_stream(schema) or {}
    state_bytes = resident_bytes = 0
    while operators.watermark(FEATURES_COMMITTER) + 1 < 60_000 * measured.stop:
        state_bytes = max(state_bytes, (cluster.last_checkpoint(job["jid"]) or {})["state_size"])
        resident_bytes = max(resident_bytes, task_manager.memory_info().rss)
        time.sleep(1)
    if failure := cluster.last_failure(job["jid"]):
        raise SystemExit(f"The stream restarted: {failure}")
    bench.run("stream", "stop")
    cpu = {name: used - cpu_before[name] for name, used in cpu_seconds(schema.stack).items()}

    events, event_bytes, events_at = _stored(bench, "events")
    rows, row_bytes, rows_at = _stored(bench, "features")
    if events != earlier + sent:
        raise SystemExit(f"{earlier + sent:,} events were sent, but {events:,} are stored")
    if rows > len(load) * minutes * cities.MOST_ROWS_PER_MINUTE:
        raise SystemExit(f"{rows:,} rows are stored, so some are from before the measured minutes")
    _check_last_minute(bench, load, measured.stop)
    seconds = max(events_at, rows_at) - job["start-time"] / 1000
    return Capacity(
        *(len(load) * minutes, sent, rows, seconds, cpu, state_bytes, resident_bytes),
        *(row_bytes / rows, event_bytes / events),
    )


def _stored(bench: Bench, table: str) -> tuple[int, int, float]:
    """Rows, bytes, and when the last of them were committed."""
    [(rows, size, committed_at)] = bench.query(
        "SELECT summary['total-records'], summary['total-files-size'], committed_at "
        f"FROM \"{table}$snapshots\" WHERE ELEMENT_AT(summary, 'added-records') > '0' "
        "ORDER BY committed_at DESC LIMIT 1"
    )
    return int(rows), int(size), committed_at.timestamp()


def _check_last_minute(bench: Bench, load: list[cities.City], end: int) -> None:
    """Every actor of the longest window must be counted once."""
    longest = bench.schema().features.windows[-1]
    [counted] = bench.query(
        "SELECT SUM(CAST(ring0_1min AS BIGINT)), "
        f"SUM(CAST({longest} * ring0_{longest}min AS BIGINT)) "
        f"FROM features WHERE window_end = TIMESTAMP '{start_of(end)}'"
    )
    actors = sum(cities.ACTORS * len(city.cells) // cities.CELLS for city in load)
    if list(counted) != [actors, longest * actors]:
        raise SystemExit(f"The last windows count {counted} actors, with {actors} a minute")


def shares_of_the_largest_city(bench: Bench, cells: int) -> Shares:
    """Each subtask's share of one city. Uber's largest has 76,000 cells."""
    load = [cities.City.numbered(0, cells)]
    bench = bench.using(schema="largest", partitions="8").within(load)
    fill(bench, load, range(FIRST_MINUTE, FIRST_MINUTE + 2))
    bench.run("stream", "start", "--clock", "data", "--parallelism", "4")
    await_minute(bench, FIRST_MINUTE + 2)
    while bench.query("SELECT COUNT(DISTINCT window_end) FROM features")[0][0] < 2:
        time.sleep(1)  # the sink makes its rows at a checkpoint
    operators = Operators(bench.schema().stack)
    shares = Shares(
        operators.read("numRecordsOut", r'Source:_demand_topic[^"]*'),
        operators.read("rowsWritten", r'[^"]*features[^"]*Writer[^"]*'),
    )
    bench.run("stream", "stop")
    return shares
