"""A command that is told to end takes its queries along, and one that must wait says so."""

import signal

import pytest

from support.city import traffic, use_area
from support.lake import wait_for
from support.oracle import at
from support.queries import overview

pytestmark = pytest.mark.slow

# Each gives no row for hours.
TRINO_ENDLESS = (
    "select sum(n + b + c) as total from unnest(sequence(1, 9999)) as endless (n), "
    "unnest(sequence(1, 9999)) as y (b), unnest(sequence(1, 9999)) as z (c)"
)
FLINK_TABLES = """
    CREATE TEMPORARY TABLE default_catalog.default_database.endless (n INT) WITH (
        'connector' = 'datagen', 'number-of-rows' = '1000000', 'rows-per-second' = '10');
    CREATE TEMPORARY TABLE default_catalog.default_database.nowhere (n INT) WITH (
        'connector' = 'blackhole');
    USE default_catalog.default_database;
    SET 'parallelism.default' = '7';"""


def endless_queries(lake):
    """Their states."""
    rows = lake.query(
        "select state from system.runtime.queries where query like '%as endless (n)%' "
        "and source <> 'hexlake' and state not in ('FINISHED', 'FAILED')",
        source="hexlake",  # which has a queue of its own
    )
    return sorted(state for (state,) in rows)


def wait_for_message(process, text):
    assert any(text in line for line in process.stderr)


def end(process, number=signal.SIGTERM):
    process.send_signal(number)
    process.communicate(timeout=120)
    assert process.returncode == 128 + number


@pytest.fixture
def hang_ups():
    """Under `nohup`, the commands would inherit that SIGHUP is ignored, and keep it so."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, before)


@pytest.mark.usefixtures("hang_ups")
def test_trinos_queries_end_with_sql_and_the_next_one_says_that_it_waits(lake):
    running = [lake.start("sql", TRINO_ENDLESS) for _ in range(2)]
    wait_for(lambda: endless_queries(lake) == ["RUNNING"] * 2)
    queued = lake.start("sql", TRINO_ENDLESS)
    wait_for_message(queued, "Waiting in Trino's queue")
    end(queued)
    end(running[0])
    end(running[1], signal.SIGHUP)
    wait_for(lambda: endless_queries(lake) == [], seconds=20)


@pytest.mark.parametrize(
    "statement", ["SELECT SUM(n) FROM endless", "INSERT INTO nowhere SELECT n FROM endless"]
)
def test_flinks_jobs_end_with_sql_and_the_next_one_says_that_it_waits(lake, statement):
    lake.run("up", "--short-queries")
    running = lake.start("sql", "--engine", "flink", FLINK_TABLES + statement)
    wait_for(lambda: overview(lake)["slots-available"] == 1)
    queued = lake.start("sql", "--engine", "flink", FLINK_TABLES + statement)
    wait_for_message(queued, "Waiting for Flink's slots")
    end(queued)
    end(running)
    wait_for(lambda: overview(lake)["slots-available"] == 8, seconds=20)
    assert "42" in lake.run("sql", "--engine", "flink", "SELECT 42").stdout
    assert overview(lake)["jobs-running"] == 0


def test_dbts_queries_end_with_it(lake):
    lake.run("init", ".")
    lake.run("render", "scripts")  # which creates the schema
    (lake.folder / "sql/dbt/models/endless.sql").write_text(
        "{{ config(materialized='table') }}" + TRINO_ENDLESS
    )
    (lake.folder / "sql/dbt/macros/endless.sql").write_text(
        "{% macro endless() %}{% do run_query('" + TRINO_ENDLESS + "') %}{% endmacro %}"
    )
    for arguments in (["run", "--select", "endless"], ["run-operation", "endless"]):
        process = lake.start("dbt", *arguments)
        wait_for(lambda: endless_queries(lake) == ["RUNNING"], pause=0.5)
        end(process)
        wait_for(lambda: endless_queries(lake) == [], seconds=20)


def test_a_stream_waits_for_the_slots_of_a_load_in_another_schema(stream, new_lake):
    other = new_lake()
    use_area(other)
    other.run("init", ".")
    # Eight tasks that take their time, one to a slot.
    path = other.folder / "sql/pipeline/batch/store_events.sql"
    path.write_text(
        """CREATE TEMPORARY TABLE slow (n INT) WITH ('connector' = 'datagen',
            'number-of-rows' = '320', 'rows-per-second' = '8', 'scan.parallelism' = '8');
        CREATE TEMPORARY TABLE nowhere (n INT) WITH ('connector' = 'blackhole');
        INSERT INTO nowhere SELECT n FROM slow;"""
        + path.read_text()
    )
    stream.lake.run("stream", "start", "--dry-run")  # so that nothing is left to create
    load = other.start(
        "load", other.write("e.csv", traffic(1, at("10:00"), 5, 9)), "--side", "demand"
    )
    wait_for(lambda: other.flink("/overview")["slots-available"] == 0)

    started = stream.start()

    assert f"Waiting for Flink's slots, which are held by 'hexlake {other.schema}" in started.stderr
    assert load.wait() == 0, load.stderr.read()
    refusal = other.run("stream", "start", "--parallelism", "6", status=1).stderr
    assert f"too few are left beside 'hexlake {stream.lake.schema} stream'" in refusal
