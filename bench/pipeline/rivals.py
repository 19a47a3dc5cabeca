"""The fast path against the reference SQL, each as a stream on the same filled topic."""

import time
from dataclasses import dataclass

from bench.support import cities
from bench.support.feeding import FIRST_MINUTE, fill, start_of
from bench.support.harness import Bench
from bench.support.meters import FEATURES_COMMITTER, Operators
from hexlake.engines.cluster import Cluster
from hexlake.engines.statements import Statement, read_statements, split
from hexlake.lake.jobs import job_files, job_statements
from hexlake.lake.schema import Schema
from hexlake.lake.writer import writing
from hexlake.stack.supervisor import EVERYTHING

CITIES = 5
_MINUTES = 360
_SECONDS_TO_WARM_UP = 15
_SECONDS_MEASURED = 30

_DISCARD = """
    CREATE TEMPORARY TABLE discarded WITH ('connector' = 'blackhole')
    LIKE features (EXCLUDING ALL);
    INSERT INTO discarded SELECT * FROM default_catalog.demand.computed_features
"""

# The reference has no tiles to log windows from, so it is spared that work.
_WITHOUT_LOG = "\n    INSERT INTO window_log_sink"


@dataclass(frozen=True)
class Race:
    """In minutes of one city per second."""

    fast: float
    reference: float


def fill_topic(bench: Bench) -> Bench:
    load = cities.first(CITIES)
    bench = bench.using(schema="rivals").within(load)
    fill(bench, load, range(FIRST_MINUTE, FIRST_MINUTE + _MINUTES))
    return bench.using(demand_topic="rivals.demand")


def into_nothing(bench: Bench) -> Race:
    return Race(*(throughput(bench, name, discard=True) for name in ("fast", "reference")))


def into_iceberg(bench: Bench) -> Race:
    race = Race(*(throughput(bench, name, discard=False) for name in ("fast", "reference")))
    [(last,)] = bench.query("SELECT MAX(window_end) FROM reference.features")
    columns = ", ".join(row[0] for row in bench.query("DESCRIBE reference.features"))
    fast, reference = (
        bench.query(
            f"SELECT COUNT(*), CHECKSUM(ROW({columns})) FROM {name}.features "
            f"WHERE window_end <= TIMESTAMP '{last or start_of(FIRST_MINUTE)}'"
        )
        for name in ("fast", "reference")
    )
    if fast != reference or not last:
        raise SystemExit(f"The fast path stored {fast}, and the reference {reference}")
    return race


def throughput(bench: Bench, name: str, *, discard: bool) -> float:
    """Times the minutes that close at the job's last operator, once it has warmed up."""
    stack = bench.using(schema=name).schema().stack
    operators, cluster = Operators(stack), Cluster(stack.endpoints)
    with writing(stack, EVERYTHING) as writer, writer.session() as session:
        statements = _statements(writer.schema, name == "reference", discard)
        job = session.run(statements)[0]["job id"]
    last_operator = r'discarded[^"]*' if discard else FEATURES_COMMITTER
    warm_at = time.monotonic() + _SECONDS_TO_WARM_UP
    closings: list[tuple[float, float]] = []
    minute = 0.0
    while not closings or closings[-1][0] - closings[0][0] < _SECONDS_MEASURED:
        time.sleep(0.25)
        before, minute = minute, (operators.watermark(last_operator) + 1) // 60_000
        if minute >= FIRST_MINUTE + _MINUTES or cluster.last_failure(job):
            raise SystemExit(f"{name} ran out of input, or failed: {cluster.last_failure(job)}")
        if minute > max(before, FIRST_MINUTE) and time.monotonic() > warm_at:
            closings.append((time.monotonic(), minute))
    while not discard and not cluster.last_checkpoint(job):
        time.sleep(1)
    cluster.cancel(f"hexlake {name} ")
    (began, first), (ended, last) = closings[0], closings[-1]
    return CITIES * (last - first) / (ended - began)


def _statements(schema: Schema, is_reference: bool, discard: bool) -> list[Statement]:
    """The shipped stream, with the reference's views or a discarding sink put in."""
    *statements, store = job_statements(schema, "stream", clock="data")
    if is_reference:
        jobs = {job: [name for name, _ in files] for job, files in job_files(schema.project).items()}
        own = [name for name in jobs["reference"] if name not in jobs["features"]]
        dropped = [name for name in jobs["features"] if name not in jobs["reference"]]
        views = [s for name in own for s in read_statements(schema.project, name, schema.placeholders())]
        statements = [
            each
            for statement in statements
            for each in (views if statement.origin.endswith("computed_features.sql") else [statement])
            if each.origin not in [*dropped, "sql/pipeline/stream/window_log.sql"]
        ]
        [store] = split(store.text.partition(_WITHOUT_LOG)[0] + "END")
    return [*statements, *(split(_DISCARD) if discard else [store])]
