"""The Flink cluster for short queries."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from hexlake.base.errors import HexlakeError
from support.lake import wait_for
from support.queries import client, jcmd, overview, tasks_of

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


def test_a_new_query_reuses_the_aggregation_that_another_has_compiled(lake):
    def aggregations():
        classes = jcmd(lake, "query-taskmanager", "VM.class_hierarchy")
        return classes.count("HashAggregateWithKeys$")

    with client(lake) as flink:
        query = f"SELECT n, COUNT(*) FROM {lake.schema}.numbers WHERE n * n = {{}} GROUP BY n"
        assert flink.run(query.format(49)) == [(7, 1)]
        before = aggregations()
        assert [flink.run(query.format(n * n)) for n in (8, 9)] == [[(8, 1)], [(9, 1)]]
    assert 0 < aggregations() <= before


@pytest.mark.parametrize("width", [3, 120])
def test_long_generated_code_is_split_wherever_an_operator_holds_it(lake, width):
    sums = ", ".join(f"SUM(n * {factor}) {{0}} AS s{factor}" for factor in range(width))
    source = f"FROM {lake.schema}.numbers WHERE n BETWEEN 1 AND 3"
    grouped = f"SELECT MOD(n, 2) AS odd, {sums.format('')} {source} GROUP BY MOD(n, 2)"
    running = f"SELECT n, {sums.format('OVER (ORDER BY n)')} {source}"
    with client(lake) as flink:
        rows = flink.run(
            f"SELECT a.*, b.* FROM ({grouped}) AS a JOIN ({running}) AS b ON a.odd + 2 = b.n"
        )
    assert sorted(rows) == [
        (odd, *(own * f for f in range(width)), odd + 2, *(so_far * f for f in range(width)))
        for odd, own, so_far in [(0, 2, 3), (1, 4, 6)]
    ]


@pytest.fixture(scope="module")
def trips(lake):
    """300 rows, in three partitions and three commits."""
    lake.query("create table trips (n int, k int, s varchar) with (partitioning = array['k'])")
    for first in (1, 101, 201):
        lake.query(
            "insert into trips select n, n % 3, if(n % 7 > 0, format('s%03d', n * 37 % 101)) "
            f"from unnest(sequence({first}, {first + 99})) as t (n)"
        )


@pytest.mark.usefixtures("trips")
@pytest.mark.parametrize(
    "query",
    [
        "SELECT n FROM trips WHERE k = 1 AND n BETWEEN 95 AND 105",
        "SELECT COUNT(*), MAX(s) FROM trips WHERE n > 300",
        "SELECT k, MIN(s), MAX(s), COUNT(DISTINCT s) FROM trips WHERE k <> 0 GROUP BY k",
        "SELECT n, s FROM trips WHERE s IS NOT NULL ORDER BY s DESC, n LIMIT 7",
        "SELECT n, MAX(s) OVER (PARTITION BY k ORDER BY n) FROM trips",
        "SELECT * FROM (SELECT RANK() OVER (PARTITION BY s ORDER BY n) r FROM trips) WHERE r < 3",
        "SELECT a.n, b.n FROM trips a FULL JOIN trips b ON a.s = b.s AND a.n < b.n - 150",
        "SELECT n FROM trips WHERE s IS NULL UNION SELECT CAST(n AS INT) FROM numbers",
        "WITH c AS (SELECT s, COUNT(*) n FROM trips GROUP BY s) "
        "SELECT s FROM c WHERE n < (SELECT MAX(n) FROM c)",
    ],
)
def test_a_query_gives_trinos_rows_in_one_slot_and_in_two(lake, query):
    expected = Counter(lake.query(query))
    with client(lake) as flink:
        assert Counter(flink.run(f"USE {lake.schema}; {query}")) == expected
        assert Counter(flink.run(f"SET 'hexlake.query.small-rows' = '0'; {query}")) == expected


@pytest.mark.usefixtures("trips")
def test_a_query_is_one_task_if_the_files_that_it_needs_have_few_rows(lake):
    def tasks(condition, total):
        query = f"SELECT SUM(n) FROM {lake.schema}.trips WHERE {condition}"
        assert flink.run(f"SET 'pipeline.name' = '{condition}'; {query}") == [(total,)]
        return wait_for(lambda: tasks_of(lake, condition))

    with client(lake) as flink:
        flink.run("SET 'hexlake.query.small-rows' = '100'")
        assert tasks("k = 0", sum(range(3, 301, 3))) == [1]
        assert tasks("n > 200", sum(range(201, 301))) == [1]
        assert tasks("n > 199", sum(range(200, 301))) == [3]


@pytest.fixture(scope="module")
def readings(lake):
    """A file for each hour. Berlin's clocks go back at 01:00 UTC, when n is 6."""
    lake.query(
        "create table readings with (partitioning = array['hour(t)']) as "
        "select n, cast(n / 10e0 as real) as r, n / 10e0 as d, cast(n as decimal(5, 2)) as m, t, "
        "cast(t as timestamp(6)) as plain from (select n, "
        "timestamp '2024-10-26 22:00:00.000000 UTC' + n * interval '30' minute as t "
        "from unnest(sequence(0, 11)) as numbers (n))"
    )


@pytest.mark.usefixtures("readings")
def test_a_literal_of_another_type_than_its_column_loses_no_row(lake):
    expected = {
        "r > 0.55": range(6, 12),
        "r > 0.2e0": range(2, 12),  # the nearest float is above 0.2
        "r > 0.2": range(2, 12),
        "r > CAST(0.2 AS FLOAT)": range(3, 12),
        "0.25 < d AND d <= 0.5": [3, 4, 5],
        "n < 1.5 OR n = 7": [0, 1, 7],
        "m IN (2.0, 3.000)": [2, 3],
        "t BETWEEN TIMESTAMP '2024-10-27 00:30:00' AND TIMESTAMP '2024-10-27 01:00:00'": [1, 2],
        "t >= TIMESTAMP '2024-10-27 03:00:00'": [8, 9, 10, 11],
        "n > 3 AND t <= TIMESTAMP '2024-10-27 02:00:00.000001'": [4, 6],
        "plain < TIMESTAMP '2024-10-26 22:30:00.000000001'": [0, 1],
        "plain < CAST('2024-10-26 22:31:00' AS TIMESTAMP_LTZ(3))": [0, 1],
    }
    with client(lake) as flink:
        flink.run(f"USE {lake.schema}; SET 'table.local-time-zone' = 'Europe/Berlin'")
        found = {where: flink.run(f"SELECT n FROM readings WHERE {where}") for where in expected}
    assert {where: sorted(n for (n,) in rows) for where, rows in found.items()} == {
        where: list(numbers) for where, numbers in expected.items()
    }


@pytest.mark.usefixtures("readings")
def test_a_local_time_still_rules_files_out(lake):
    with client(lake) as flink:
        rows = flink.run(
            "SET 'table.local-time-zone' = 'Asia/Tokyo'; SET 'hexlake.query.small-rows' = '2';"
            f"SET 'pipeline.name' = 'tokyo'; SELECT SUM(n) FROM {lake.schema}.readings "
            "WHERE t BETWEEN TIMESTAMP '2024-10-27 08:00:00' AND TIMESTAMP '2024-10-27 08:30:00'"
        )
    assert (rows, wait_for(lambda: tasks_of(lake, "tokyo"))) == ([(2 + 3,)], [1])


@pytest.mark.parametrize(
    ("name", "value"), [("timout", "1s"), ("abandoned-after", "banana"), ("small-rows", "x")]
)
def test_a_wrong_setting_is_named(lake, name, value):
    with client(lake) as flink:
        with pytest.raises(HexlakeError, match=f"'hexlake.query.{name}'"):
            flink.run(f"SET 'hexlake.query.{name}' = '{value}'; SELECT 1")
        assert flink.run(f"RESET 'hexlake.query.{name}'; SELECT 1") == [(1,)]
    assert slots_become_free(lake)


def test_a_small_query_sees_deletions_new_columns_and_older_commits(lake):
    lake.query("create table changing as select n from numbers")
    first = lake.scalar('select snapshot_id from "changing$snapshots"')
    count = f"SELECT COUNT(*) FROM {lake.schema}.changing"
    with client(lake) as flink:
        assert flink.run(count) == [(100,)]
        lake.query("alter table changing add column m int")
        lake.query("insert into changing values (101, 5)")
        assert flink.run(f"{count} WHERE m IS NULL") == [(100,)]
        assert flink.run(f"{count} WHERE m = 5") == [(1,)]
        assert flink.run(f"{count} /*+ OPTIONS('snapshot-id' = '{first}') */") == [(100,)]
        lake.query("delete from changing where n % 10 = 0")
        assert flink.run(count) == [(91,)]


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
