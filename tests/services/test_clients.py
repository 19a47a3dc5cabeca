"""The engines' own shells and JDBC drivers, and what a BI tool may do."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from trino.exceptions import TrinoUserError

from hexlake.services.install import versions
from hexlake.services.install.java import java
from hexlake.services.install.maven import Maven
from support.lake import wait_for

CELL = 617733135596519423
DRIVERS = {
    "trino": [f"io.trino:trino-jdbc:{versions.TRINO}"],
    "flink": ["org.apache.flink:flink-sql-jdbc-driver-bundle:2.3.0", "org.slf4j:slf4j-api:1.7.36"],
}
LARGE_SCAN = """select sum(a + b + c) from unnest(sequence(1, 9999)) as x (a),
    unnest(sequence(1, 9999)) as y (b), unnest(sequence(1, 9999)) as z (c)"""


@pytest.fixture(scope="module")
def lake(new_lake):
    """A real schema, with a `features` that can hold a NULL."""
    lake = new_lake()
    lake.run("render", "unused")
    lake.query("alter table features alter column ring0_1min drop not null")
    lake.query(
        f"insert into features values (timestamp '2024-03-01 10:00 UTC', 'demand', 'van', {CELL}, "
        f"null{', 0' * 53})"
    )
    lake.urls = {
        line.split()[-1].split(":")[1]: line.split()[-1]
        for line in lake.run("up", "--short-queries").stdout.splitlines()
        if "jdbc:" in line
    }
    return lake


@pytest.mark.parametrize("engine", ["trino", "flink"])
def test_a_shell_is_ready_in_the_schema(lake, engine):
    shell = subprocess.run(
        [*lake.program, "shell", "--engine", engine],
        input="SELECT cell + 1 FROM features;\n",
        cwd=lake.folder,
        env=lake.env,
        capture_output=True,
        text=True,
    )
    assert str(CELL + 1) in shell.stdout, shell.stdout + shell.stderr


def through_jdbc(lake, engine):
    jars = ":".join(str(Maven().cached_jar(coordinate)) for coordinate in DRIVERS[engine])
    program = Path(__file__).parents[1] / "support/Jdbc.java"
    options = ["-XX:TieredStopAtLevel=1", "-Duser.timezone=Asia/Kathmandu", "-cp", jars]
    command = [java(versions.TRINO_JAVA), *options, program, lake.urls[engine], lake.schema]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def test_flinks_driver(lake):
    assert through_jdbc(lake, "flink") == [
        f"cell {CELL}",
        "instant 2024-03-01 10:00:00.000000",
        "nothing null",
    ]


def test_trinos_driver_as_a_bi_tool_uses_it(lake):
    lines = through_jdbc(lake, "trino")
    assert lines[:3] == [f"cell {CELL}", "instant 2024-03-01T10:00:00Z", "nothing null"]
    *tables, remark = lines[3:-3]
    names = ("counts", "coverage", "features", "features_on_demand", "schema_info")
    assert sorted(tables) == [f"table {name}" for name in names]
    assert "No row means zeros" in remark
    assert lines[-3:] == ["column bigint H3 cell", "prepared 1 it's", "cancelled"]


@pytest.mark.parametrize(
    "sql",
    [
        "select lat from events",
        "select payload from rejected_events",
        'select * from "events$files"',
        "select * from table(system.table_changes(current_schema, 'events', 1, 2))",
        "delete from features",
        "create view mine as select 1 as n",
        "alter table features execute optimize",
        "alter table events execute drop_extended_stats",
        "call system.unregister_table(current_schema, 'features')",
    ],
)
def test_the_bi_user_can_neither_see_positions_nor_write(lake, sql):
    with pytest.raises(TrinoUserError, match=r"Access Denied|not registered|with row filter"):
        lake.query(sql.replace("current_schema", f"'{lake.schema}'"), user="bi")


def test_dashboards_go_on_while_large_scans_queue(lake):
    def scans():
        sql = "select query_id, state from system.runtime.queries where user = 'analyst'"
        return {
            name: state for name, state in lake.query(sql, source="hexlake") if state != "FAILED"
        }

    with ThreadPoolExecutor(3) as pool:
        for _ in range(3):
            pool.submit(lake.query, LARGE_SCAN, user="analyst")
        try:
            wait_for(lambda: sorted(scans().values()) == ["QUEUED", "RUNNING", "RUNNING"])
            assert lake.query("select count(*) from coverage", user="bi") == [(0,)]
            others = "select count(*) from system.runtime.queries where user <> 'bi'"
            assert lake.query(others, user="bi") == [(0,)]
        finally:
            for name in sorted(scans(), reverse=True):
                lake.query(f"call system.runtime.kill_query('{name}', 'done')", source="hexlake")
