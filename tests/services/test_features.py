"""The feature SQL on real Flink, against worked values, the oracle and the reference SQL."""

import csv
from dataclasses import replace
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path

import pytest

from hexlake.base.statements import split
from support import oracle
from support.oracle import FEATURES, Event, at

CASES = sorted(path.parent for path in (Path(__file__).parents[1] / "cases").glob("*/events.csv"))

# The pipeline's input as a stream, whose watermark moves only once the input has ended.
AS_A_STREAM = """
    SET 'execution.runtime-mode' = 'streaming';
    CREATE TEMPORARY TABLE timed_events (
        side STRING, product STRING, actor_id STRING, cell BIGINT, event_time TIMESTAMP_LTZ(6),
        row_time AS CAST(event_time AS TIMESTAMP_LTZ(3)),
        WATERMARK FOR row_time AS row_time - INTERVAL '1' DAY
    ) WITH ('connector' = 'filesystem', 'path' = '{path}', 'format' = 'json')
"""


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def events_of(case):
    return [
        Event(utc(r["event_time"]), float(r["lat"]), float(r["lng"]), r["actor_id"], case.name)
        for r in rows_of(case / "events.csv")
    ]


@pytest.fixture(scope="module")
def loaded(new_lake):
    lake = new_lake()
    events = [event for case in CASES for event in events_of(case)]
    lake.run("load", lake.write("cases.csv", events), "--side", "demand")
    return lake


def into_copy(lake, table, statement):
    lake.query(f"create table {table} as select * from features with no data")
    return replace(statement, text=f"INSERT INTO {table} SELECT * FROM computed_features")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(loaded, case):
    actual = loaded.features(f"product = '{case.name}'")
    for row in rows_of(case / "expected.csv"):
        key = (oracle.minute_of(utc(row["window_end"])), case.name, int(row["cell"], 16))
        value = actual[key][FEATURES.index(row["feature"])]
        assert value == pytest.approx(float(Fraction(row["value"])), rel=1e-6), row
    oracle.assert_same(actual, oracle.features(events_of(case)))


@pytest.mark.parametrize("product", ["four_tiles", "where_local_ij_is_wrong"])
def test_a_lone_event_makes_1261_rows_in_each_of_32_minutes(loaded, product):
    sql = f"select count(*) from features where product = '{product}' group by window_end"
    assert loaded.query(sql) == [(1261,)] * 32


@pytest.mark.slow
def test_the_reference_sql_gives_the_same_bits(loaded):
    with loaded.flink_session("reference") as (session, statements):
        session.run([*statements[:-1], into_copy(loaded, "by_reference", statements[-1])])
    assert loaded.checksum(table="by_reference") == loaded.checksum()


@pytest.mark.slow
def test_a_stream_gives_the_same_bits_from_one_sliced_window(loaded, tmp_path):
    lines = loaded.query("""
        select json_object('side': side, 'product': product, 'actor_id': actor_id, 'cell': cell,
            'event_time': replace(cast(event_time as varchar), ' UTC', 'Z'))
        from events""")
    (tmp_path / "events.json").write_text("".join(f"{line}\n" for (line,) in lines))
    with loaded.flink_session("features_beside_expired") as (session, statements):
        source = next(n for n, s in enumerate(statements) if "timed_events" in s.origin)
        statements[source : source + 1] = split(AS_A_STREAM.format(path=tmp_path / "events.json"))
        insert = into_copy(loaded, "by_stream", statements[-1])
        [explanation] = session.run([*statements[:-1], insert.wrapped("EXPLAIN")])
        session.run([insert])

    plan = explanation["result"].partition("Optimized Execution Plan")[2]
    hops = [line.strip("+- ").partition("(")[0] for line in plan.splitlines() if "HOP(" in line]
    assert hops == ["GlobalWindowAggregate", "LocalWindowAggregate"]
    assert "HOP(slice_end=[$slice_end], size=[32 min], slide=[1 min])" in plan
    for unsliced_or_unbounded in ("WindowTableFunction", "GroupAggregate", "Join"):
        assert unsliced_or_unbounded not in plan
    assert loaded.checksum(table="by_stream") == loaded.checksum()


@pytest.mark.slow
def test_a_coarse_schema_is_exact_and_keeps_its_resolution(lake):
    events = [Event(at("10:00"), 64.7, 10.5, "a"), Event(at("10:03"), 48.8, 2.3, "b")]
    path = lake.write("events.csv", events)
    lake.run("load", path, "--side", "supply", HEXLAKE_RESOLUTION="1")
    oracle.assert_same(lake.features(), oracle.features(events, resolution=1))

    refusal = lake.run("load", path, "--side", "demand", status=1).stderr
    assert "holds cells of resolution 1, but the setting is 9" in refusal
    assert lake.scalar("select count(*) from events") == 2

    lake.query("update schema_info set layout_version = layout_version + 1")
    for command in (["sql", "select 1"], ["backfill"]):
        assert "Upgrade Hexlake" in lake.run(*command, status=1, HEXLAKE_RESOLUTION="1").stderr


def test_h3s_own_vectors(stack, shared_data):
    path = shared_data / "h3/rand09centers.txt"
    sql = f"""
        CREATE TEMPORARY TABLE vectors (cell STRING, lat DOUBLE, lng DOUBLE) WITH (
            'connector' = 'filesystem', 'path' = '{path}', 'format' = 'csv',
            'csv.field-delimiter' = ' ');
        SELECT cell, h3_latlng_to_cell(lat, IF(lng > 180, lng - 360, lng), 9) FROM vectors"""
    output = stack.run("sql", "--engine", "flink", "--format", "csv", sql).stdout
    rows = list(csv.reader(output.splitlines()))[1:]
    assert len(rows) == len(path.read_text().splitlines())
    assert [row for row in rows if int(row[0], 16) != int(row[1])] == []
