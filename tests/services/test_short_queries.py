"""The Flink cluster for short queries."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from hexlake.base.errors import HexlakeError
from support.lake import wait_for
from support.queries import client, jcmd, overview

SLOW_QUERY = "SELECT COUNT(*) FROM default_catalog.default_database.endless"

# It gives no row for more than a day.
SLOW = f"""
    CREATE TEMPORARY TABLE default_catalog.default_database.endless (n INT) WITH (
        'connector' = 'datagen', 'number-of-rows' = '1000000', 'rows-per-second' = '10');
    {SLOW_QUERY}"""


@pytest.fixture(scope="module")
def lake(new_lake):
    lake = new_lake()
    lake.query(f"create schema {lake.schema}")
    lake.query("create table numbers as select n from unnest(sequence(1, 100)) as t (n)")
    lake.run("up", "--short-queries")
    return lake


def slots_become_free(lake):
    return wait_for(lambda: overview(lake)["slots-available"] == 8)


def test_a_repeated_query_follows_commits_the_session_and_the_clock(lake):
    lake.query("create table growing as select 1 as n")
    with client(lake) as flink:
        total = "SELECT SUM(n), h3_latlng_to_cell(0, 0, 0) > 0 FROM growing"
        assert flink.run(f"USE {lake.schema}; {total}") == [(1, True)]
        lake.query("insert into growing values 2")
        assert flink.run(total) == [(3, True)]
        assert flink.run(f"CREATE TEMPORARY VIEW growing AS SELECT 7 AS n; {total}") == [(7, True)]
        assert flink.run("SELECT CURRENT_TIMESTAMP") != flink.run("SELECT CURRENT_TIMESTAMP")


def test_a_repeated_query_compiles_nothing_on_the_task_manager(lake):
    def generated_classes():
        return jcmd(lake, "query-taskmanager", "VM.class_hierarchy").count("BatchExecCalc$")

    with client(lake) as flink:
        query = f"SELECT 2 * n FROM {lake.schema}.numbers WHERE n * n = 49"
        assert flink.run(query) == [(14,)]
        before = generated_classes()
        assert [flink.run(query) for _ in range(3)] == [[(14,)]] * 3
    assert 0 < generated_classes() <= before


@pytest.mark.slow
def test_32_joins_at_once_all_finish(lake):
    def join(number):
        with client(lake) as flink:
            return flink.run(
                f"USE {lake.schema}; SELECT COUNT(*) FROM numbers AS a "
                f"JOIN numbers AS b ON a.n = b.n + {number}"
            )

    with ThreadPoolExecutor(32) as pool:
        assert list(pool.map(join, range(32))) == [[(100 - number,)] for number in range(32)]


def test_a_result_larger_than_flinks_buffers_comes_whole(lake):
    with client(lake) as flink:
        rows = flink.run(
            f"USE {lake.schema}; "
            "SELECT 100 * a.n + b.n, REPEAT('x', CAST(1000 + a.n AS INT)) FROM numbers a, numbers b"
        )
    assert sorted(row[0] for row in rows) == list(range(101, 10_101))


def test_a_query_too_big_or_too_slow_gets_a_clear_error(lake):
    with client(lake) as flink, pytest.raises(HexlakeError, match=r"needs 9 slots, but .* has 8"):
        flink.run(f"SET 'parallelism.default' = '9'; {SLOW}")
    with (
        client(lake) as flink,
        pytest.raises(HexlakeError, match="timed out after 1 s\\. To allow"),
    ):
        flink.run(f"SET 'hexlake.query.timeout' = '1s'; {SLOW}")
    assert slots_become_free(lake)


def test_queries_wait_for_all_their_slots_until_the_queue_is_full_or_they_are_cancelled(lake):
    with ExitStack() as sessions:
        large, waiting = (sessions.enter_context(client(lake)) for _ in range(2))
        for flink in (large, waiting):
            flink.run("SET 'hexlake.query.abandoned-after' = '10min'")
        large.start(f"SET 'parallelism.default' = '7'; {SLOW}")
        wait_for(lambda: overview(lake)["slots-available"] == 1)
        with pytest.raises(HexlakeError, match="timed out after 1 s in the queue"):
            waiting.run(f"SET 'hexlake.query.timeout' = '1s'; {SLOW}")
        assert overview(lake)["slots-available"] == 1

        waiting.run("RESET 'hexlake.query.timeout'")
        operations = [waiting.submit(SLOW_QUERY) for _ in range(101)]
        [error] = wait_for(lambda: waiting.errors(operations))
        assert "queue is full: 100 queries" in error
    assert slots_become_free(lake)


def test_an_abandoned_query_frees_its_slots(lake):
    with client(lake) as flink:
        result = flink.start(f"SET 'hexlake.query.abandoned-after' = '3s'; {SLOW}")
        wait_for(lambda: overview(lake)["slots-available"] < 8)
        assert slots_become_free(lake)
        with pytest.raises(HexlakeError, match="was abandoned"):
            list(result.rows)
