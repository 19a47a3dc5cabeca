"""The fast path against the reference SQL, each as a stream on the same filled topic."""

import re
import time
from dataclasses import dataclass

from bench.support import cities
from bench.support.feeding import FIRST_MINUTE, fill
from bench.support.harness import Bench
from bench.support.meters import FEATURES_COMMITTER, Operators
from hexlake.base.period import Period
from hexlake.base.statements import Statement, split
from hexlake.lake.jobs import job_files, job_statements
from hexlake.lake.schema import Schema
from hexlake.services.stack import EVERYTHING
from hexlake.stream.starting import compile_plan, submit
from hexlake.workflows.opening import writing
from hexlake.workflows.scripts import script_values

CITIES = 2

_DISCARD = """
    CREATE TEMPORARY TABLE discarded WITH ('connector' = 'blackhole')
    LIKE features (EXCLUDING ALL);
    INSERT INTO discarded SELECT * FROM computed_features
"""

_ON_TILES = re.compile(r"\btiles?_\w+")
_DEMAND_ONLY = """
    CREATE TEMPORARY VIEW minute_counts AS SELECT * FROM default_catalog.demand.minute_counts
"""

# The reference has no tiles to log windows from, so it is spared that work, and the counts.
_SPARED = {"sql/pipeline/stream/window_log.sql", "sql/pipeline/stream/packed_counts.sql"}
_AFTER_EVENTS = "\n    INSERT INTO counts_sink"
_STORE_ROWS = "INSERT INTO features_sink SELECT * FROM computed_features; END"


@dataclass(frozen=True)
class Race:
    """In minutes of one city per second."""

    fast: float
    reference: float


@dataclass(frozen=True)
class Course:
    """A filled topic, and for how long each rival is measured on it."""

    bench: Bench
    minutes: int
    seconds: float


def fill_topic(bench: Bench, cells: int, minutes: int, seconds: float) -> Course:
    load = [cities.City.numbered(number, cells) for number in range(CITIES)]
    bench = bench.using(schema="rivals").within(load)
    fill(bench, load, range(FIRST_MINUTE, FIRST_MINUTE + minutes))
    bench = bench.using(demand_topic="rivals.demand", supply_topic="rivals.supply")
    return Course(bench, minutes, seconds)


def into_nothing(course: Course) -> Race:
    return Race(*(throughput(course, name, discard=True) for name in ("fast", "reference")))


def into_iceberg(course: Course) -> Race:
    bench = course.bench
    race = Race(*(throughput(course, name, discard=False) for name in ("fast", "reference")))
    [(last,)] = bench.query(
        "SELECT LEAST((SELECT MAX(window_end) FROM reference.features), "
        "(SELECT MAX(window_end) FROM fast.features))"
    )
    columns = ", ".join(row[0] for row in bench.query("DESCRIBE reference.features"))
    fast, reference = (
        bench.query(
            f"SELECT COUNT(*), CHECKSUM(ROW({columns})) FROM {name}.features "
            f"WHERE window_end <= TIMESTAMP '{last}'"
        )
        for name in ("fast", "reference")
    )
    if fast != reference:
        raise SystemExit(f"The fast path stored {fast}, and the reference {reference}")
    return race


def throughput(course: Course, name: str, *, discard: bool) -> float:
    """Times the minutes that close at the job's last operator, once it has warmed up."""
    bench = course.bench
    stack = bench.using(schema=name).schema().stack
    operators, cluster = Operators(stack), stack.cluster()
    with writing(stack, EVERYTHING) as writer:
        session = writer.session()
        statements = _statements(writer.schema, name == "reference", discard)
        key = f"scripts/{name}-{discard}.json"
        writer.schema.storage.put(
            key, compile_plan(writer.schema, session, statements, key).content
        )
        job = submit(session, writer.schema.address_of(key))
    last_operator = r'discarded[^"]*' if discard else FEATURES_COMMITTER
    warm_at = time.monotonic() + course.seconds / 2
    closings: list[tuple[float, float]] = []
    minute = 0.0
    while not closings or closings[-1][0] - closings[0][0] < course.seconds:
        time.sleep(0.25)
        before, minute = minute, (operators.watermark(last_operator) + 1) // 60_000
        if minute >= FIRST_MINUTE + course.minutes or cluster.last_failure(job):
            raise SystemExit(f"{name} ran out of input, or failed: {cluster.last_failure(job)}")
        if minute > max(before, FIRST_MINUTE) and time.monotonic() > warm_at:
            closings.append((time.monotonic(), minute))
    while not discard and not bench.query(f"SELECT 1 FROM {name}.features LIMIT 1"):
        time.sleep(1)
    cluster.cancel(f"hexlake {name} ")
    (began, first), (ended, last) = closings[0], closings[-1]
    return CITIES * (last - first) / (ended - began)


def _statements(schema: Schema, is_reference: bool, discard: bool) -> list[Statement]:
    """The shipped stream, with the reference's views or a discarding sink put in."""
    values = {**script_values(schema, Period()), "clock": "data", "stored_events": ""}
    *statements, store = job_statements(schema, "stream", **values)
    if is_reference:
        files = job_files(schema)
        own = [name for name, _ in files["reference"] if name.startswith("sql/reference/")]
        statements = [s for s in statements if s.origin not in _SPARED]
        statements = [s for s in statements if not _ON_TILES.search(s.text)]
        statements += split(_DEMAND_ONLY)
        for name in own:
            statements += schema.project.statements(name, schema.placeholders())
        [store] = split(store.text.partition(_AFTER_EVENTS)[0] + _STORE_ROWS)
    return [*statements, *(split(_DISCARD) if discard else [store])]
