"""The files of our own sink, and the tasks that share a topic."""

import json
import re

import duckdb
import httpx
import pytest
from pyiceberg.catalog.sql import SqlCatalog

from support import history, oracle
from support.city import traffic
from support.oracle import FEATURES, Event, at

pytestmark = pytest.mark.slow

HERE = (48.85, 2.35)


def by_key(rows):
    found = {(int(row[0]) // 60, row[1], int(row[2])): tuple(map(float, row[3:])) for row in rows}
    assert len(found) == len(rows)
    return found


def iceberg_table(lake):
    secrets = json.loads((lake.home / "secrets.json").read_text())
    login = f"hexlake:{secrets['catalog_password']}@127.0.0.1:{lake.port('postgres')}"
    options = {
        "uri": f"postgresql+psycopg2://{login}/hexlake",
        "s3.endpoint": f"http://127.0.0.1:{lake.port('minio')}",
        "s3.region": "us-east-1",
        "s3.access-key-id": secrets["s3_access_key"],
        "s3.secret-access-key": secrets["s3_secret_key"],
    }
    return SqlCatalog("lake", **options).load_table(f"{lake.schema}.features")


def assert_every_engine_reads(lake, expected):
    oracle.assert_same(lake.features(), expected)
    columns = ", ".join(["product", "cell", *FEATURES])

    sql = f"SELECT UNIX_TIMESTAMP(CAST(window_end AS STRING)), {columns} FROM features"
    output = lake.run("sql", "--engine", "flink", "--format", "csv", sql).stdout
    oracle.assert_same(by_key([line.split(",") for line in output.splitlines()[1:]]), expected)

    table = iceberg_table(lake)
    rows = duckdb.from_arrow(table.scan().to_arrow()).select(f"epoch(window_end), {columns}")
    oracle.assert_same(by_key(rows.fetchall()), expected)
    # The files' metrics must not hide a row from a filter.
    _, product, cell = max(expected)
    chosen = table.scan(row_filter=f"product = '{product}' AND cell = {cell}").to_arrow()
    assert len(chosen) == sum(key[1:] == (product, cell) for key in expected)

    copies = []
    for number, task in enumerate(table.scan().plan_files()):
        copies.append(lake.folder / f"{number}.parquet")
        with table.io.new_input(task.file.file_path).open() as file:
            copies[-1].write_bytes(file.read())
    rows = duckdb.read_parquet(list(map(str, copies))).select(f"epoch(window_end), {columns}")
    oracle.assert_same(by_key(rows.fetchall()), expected)


def file_kinds(lake):
    """By hour, how the files' names end."""
    rows = lake.query(
        'select "partition".window_end_hour % 24, '
        "array_agg(distinct regexp_extract(file_path, 'by-\\w+')) "
        'from "features$files" group by 1'
    )
    return dict(rows)


def test_streamed_hours_are_computed_anew_sorted_unless_they_are_final(stream):
    lake = stream.lake
    events = sorted(traffic(1, at("10:00"), 170, 300))
    late = Event(at("12:10"), *HERE, "slow", "van")
    stream.start()
    for half_hour in ("10:30", "11:00", "11:30", "12:00", "12:30", "13:00"):
        due = [
            each for each in events if 0 < (at(half_hour) - each.event_time).total_seconds() <= 1800
        ]
        stream.send(due)
        stream.close_until(at(half_hour))
    stream.send([late])
    stream.close_until(at("14:00"))
    lake.run("stream", "stop")
    assert_every_engine_reads(lake, history.features(events))
    lake.query(
        "insert into expired_hours (table_name, side, product, hour_start) "
        "values ('counts', 'demand', 'van', timestamp '2024-03-01 09:00 UTC')"
    )

    assert "1 stale hour recomputed" in lake.run("maintain").stdout

    kinds = file_kinds(lake)
    assert [kinds[hour] for hour in (10, 11, 12)] == [[None], ["by-cell"], ["by-cell"]]
    assert_every_engine_reads(lake, history.features([*events, late]))
    assert lake.stale_hours() == {"demand": [], "supply": []}
    before = lake.query('select file_path from "features$files" order by 1')
    lake.run("maintain")
    assert lake.query('select file_path from "features$files" order by 1') == before


def test_counts_that_a_stream_commits_after_a_recount_do_not_double_a_feature(lake):
    events = traffic(1, at("10:00"), 20, 30)
    lake.run("load", lake.write("events.csv", events), "--side", "demand")
    before = lake.checksum()
    lake.query("insert into packed_counts select * from packed_counts")
    lake.query("delete from features")
    lake.run("backfill")
    assert lake.checksum() == before


def records_by_task(lake):
    metrics = httpx.get(f"http://127.0.0.1:{lake.port('taskmanager-1-metrics')}", trust_env=False)
    lines = [
        line
        for line in metrics.text.splitlines()
        if line.startswith("flink_taskmanager_job_task_operator_numRecordsOut{")
        and re.search(r'operator_name="Source:_demand_topic', line)
        and lake.schema in line
    ]
    return sorted(float(line.split()[-1]) for line in lines)


def test_four_tasks_share_a_topic_and_one_time(stream):
    lake = stream.lake
    lake.env["HEXLAKE_PARTITIONS"] = "8"
    lake.env["HEXLAKE_IDLE_SECONDS"] = "3600"
    events = sorted(traffic(1, at("10:00"), 10, 800))
    stream.start("--parallelism", "4")
    for number, event in enumerate(events):
        stream.send([event], partition=number % 8, flush=False)
    stream.send([])
    stream.wait_for_records(len(events))
    shares = records_by_task(lake)
    # The first task also emits a tick for each minute.
    assert shares[:3] == [len(events) / 4] * 3
    assert 0 <= shares[3] - len(events) / 4 <= 10

    # Seven partitions go ahead. The eighth is another task's, and keeps the minutes open for all.
    ahead = Event(at("10:14"), *HERE, "ahead", "van")
    behind = Event(at("10:11"), *HERE, "behind", "van")
    for partition in range(7):
        stream.send([ahead], partition=partition)
    stream.wait_for_records(len(events) + 7)
    stream.send([behind], partition=0)
    stream.wait_for_records(len(events) + 8)
    stream.send([ahead], partition=7)
    stream.wait_until_complete(at("10:13"))

    lake.run("stream", "stop")
    stream.send([Event(at("10:12"), *HERE, "late", "van")], partition=5)
    stream.start("--parallelism", "3")
    for partition in range(8):
        stream.send([Event(at("11:00:10"), *HERE, "last", "van")], partition=partition)
    stream.wait_until_complete(at("11:00"))
    assert lake.query("select actor_id from events where is_late") == [("late",)]
    assert lake.scalar("select count(*) from events") == len(events) + 18
    stream.assert_features([*events, ahead, behind], until=at("11:00"))
    assert lake.scalar("select count(*) from window_log where side = 'demand'") == 60
