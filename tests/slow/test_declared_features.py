"""Declared feature sets through streams, serving, dbt and the other commands."""

import json
from collections import defaultdict
from dataclasses import replace

import h3.api.basic_int as h3
import pytest

from support import oracle
from support.declared import (
    CENTRE,
    EXAMPLE,
    Declaration,
    as_floats,
    assert_equal,
    random_declaration,
    rides,
    write_rides,
)
from support.history import write_namespaces
from support.lake import wait_for
from support.oracle import at
from support.serving import client, in_store
from support.stream import Stream

pytestmark = pytest.mark.slow

FOREVER = {"time_to_live": "100y", "silent_minutes": 600}


@pytest.fixture
def stream(lake):
    stream = Stream(lake)
    yield stream
    stream.cancel()
    lake.run("publish", "stop")


@pytest.mark.parametrize("seed", range(3))
def test_a_random_declaration_at_a_pentagon_in_batch_and_across_a_restart(stream, seed):
    lake, declared = stream.lake, random_declaration(seed)
    pentagon = h3.get_pentagons(declared.resolution)[seed]
    spread = 4 * h3.average_hexagon_edge_length(declared.resolution) / 111
    made = rides(seed, at("10:00"), 30, 50, h3.cell_to_latlng(pentagon), spread)
    waiting, demand = made[::2], made[1::2]
    shared = {"topic": f"{lake.schema}.demand", "filter": "JSON_EXISTS(payload, '$.waits')"}
    sides = {"waiting": shared, "demand": {"filter": f"NOT {shared['filter']}"}}
    replace(declared, sides=sides).write(lake)
    messages = [r.message() if n % 2 else r.message(waits=1) for n, r in enumerate(made)]

    stream.start()
    stream.send(messages[:40])
    stream.wait_for_records(40)
    lake.run("stream", "stop")
    assert "rebuilt" not in stream.start().stderr
    stream.send(messages[40:])
    stream.heartbeat(at("11:00"))
    for side, events in (("demand", demand), ("waiting", waiting)):
        stream.wait_until_complete(at("11:00"), side)
        declared.assert_stored(lake, events, side)
    lake.run("stream", "stop")
    assert not any(lake.stale_hours().values())
    lake.run("verify")  # the batch job's rows, bit for bit

    lake.query("create table by_reference as select * from features with no data")
    lake.run("render", "scripts")
    with lake.flink_session("reference", features_table="by_reference") as (session, statements):
        session.run(statements)
    assert_equal(declared.stored(lake, table="by_reference"), declared.features(demand))


def test_the_example_through_every_command(stream):
    lake = stream.lake
    demand, cancelled = rides(1, at("10:00"), 50, 80), rides(2, at("10:00"), 50, 20)
    EXAMPLE.write(lake, **FOREVER)
    lake.run("check")
    lake.run("replay", write_rides(lake, "demand.csv", demand), "--side", "demand", "--keep-open")
    stream.start()
    stream.send([ride.message() for ride in cancelled], "cancellations")
    stream.close_until(at("11:00"), ["demand", "cancellations"])
    EXAMPLE.assert_stored(lake, demand, until=at("11:00"))
    EXAMPLE.assert_stored(lake, cancelled, "cancellations", until=at("11:00"))
    without = sum(ride.fare_amount in ("", "free") for ride in demand)
    assert lake.status()["stream"]["sides"]["demand"]["without_value"]["fare"] == without
    assert "events without fare" in lake.run("status").stdout

    lake.run("publish", "start")
    reader = client(lake)
    assert_lookups(lake, reader, EXAMPLE, {"demand": demand, "cancellations": cancelled})
    lake.run("verify", "--online")
    lake.run("stream", "stop")

    lake.run("dbt", "build")
    assert_weighted_means(lake, demand)
    assert lake.scalar("select count(*) from pipeline_health") == 3
    assert lake.scalar("select max(demand) from cell_balance") == lake.scalar(
        "select max(ring3_5min) from features where side = 'demand'"
    )
    query = "select count(fare_mean_ring1_15min) from features"
    by_flink = lake.run("sql", "--engine", "flink", "--format", "csv", query).stdout
    assert int(by_flink.split()[-1]) == lake.scalar(query) > 0
    one_row = "select * from features limit 1"  # Flink keeps its plan
    assert "fare_mean_ring0_60min" in lake.run("sql", "--engine", "flink", one_row).stdout
    assert "hexagons" in lake.run("map").stdout
    lake.run("render", "scripts")
    scripts = lake.folder / "scripts"
    assert "INTERVAL '1:00' HOUR TO MINUTE" in (scripts / "stream.sql").read_text()
    assert "fare_mean_ring3_60min" in (scripts / "features-cancellations.sql").read_text()

    lake.run("forget", "--actor", "ann", "--yes")
    demand = [ride for ride in demand if ride.actor_id != "ann"]
    cancelled = [ride for ride in cancelled if ride.actor_id != "ann"]
    EXAMPLE.assert_stored(lake, demand, until=at("11:00"))
    assert_weighted_means(lake, demand)

    # The client is older than the change, and must not give the new values the old names.
    changed = replace(EXAMPLE, rings=[1, 2, 3], windows=[5, 15, 45])
    changed.write(lake, **FOREVER)
    lake.run("backfill", "--yes")
    assert_lookups(lake, reader, changed, {"demand": demand, "cancellations": cancelled})
    assert lake.scalar("select count(fare_mean_ring2) from features_history") > 0
    assert "fare_mean_ring2_45min" in lake.run("sql", "--engine", "flink", one_row).stdout
    write_namespaces(lake, van={"keep": {"rejected_events": "1d"}})
    lake.run("maintain")
    changed.assert_stored(lake, demand, until=at("11:00"))


def assert_lookups(lake, reader, declared, rides_by_side):
    centre = h3.latlng_to_cell(*CENTRE, declared.resolution)
    cells, minute = h3.grid_disk(centre, 7), oracle.minute_of(at("11:00"))
    wait_for(
        lambda: all(reader.lookup(centre, "van").sides[s].status == "ok" for s in rides_by_side)
    )
    found = reader.lookup_many(cells, "van")
    assert list(found[0].sides) == ["demand", "supply", "cancellations"]
    for side, made in rides_by_side.items():
        rows, quiet = declared.features(made, side), declared.quiet(side)
        expected = [rows.get((minute, "van", cell), quiet) for cell in cells]
        assert quiet in expected
        assert [each.sides[side].values for each in found] == expected
        in_sql = in_store(
            lake,
            f"select {', '.join(declared.names)} from lookup_many(array{cells}, "
            f"array_fill('van'::text, array[{len(cells)}])) where side = '{side}'",
            "hexlake_reader",
        )
        assert [as_floats(zip(declared.names, row, strict=True)) for row in in_sql] == expected
    shown = lake.run("lookup", "--cell", centre, "--product", "van", "--format", "json").stdout
    row = json.loads(shown)[0]
    assert (
        as_floats((name, row[name]) for name in declared.names)
        == found[cells.index(centre)].demand.values
    )


def assert_weighted_means(lake, made):
    """In ring 0, a bucket's mean is that of the cell's counted events."""
    fares = defaultdict(list)
    for minute, product, cell, values in EXAMPLE.counted(made):
        if values["fare"] is not None:
            fares[15 * (minute // 15 + 1), product, cell].append(values["fare"])
    rows = lake.query(
        "select to_unixtime(window_end) / 60, product, cell, fare_mean_ring0 from features_15min "
        "where fare_count_ring0 > 0 and window_end > timestamp '2024-03-01 10:15 UTC'"
    )
    first = oracle.minute_of(at("10:15"))
    expected = {key: float(sum(each) / len(each)) for key, each in fares.items() if key[0] > first}
    assert {row[:3]: row[3] for row in rows} == pytest.approx(expected, rel=1e-5)


def test_the_most_columns_and_the_widest_ring_and_window(stream):
    lake = stream.lake
    measures = {name: {"field": "fare_amount"} for name in ("a", "b", "c")}
    declared = Declaration([*range(19), 60], [1, 2, 3, 4, 5, 6], measures, resolution=0)
    made = rides(3, at("10:00"), 15, 4, spread=20)
    made += [made[0]._replace(event_time=at(clock)) for clock in ("10:00", "10:14")]
    declared.write(lake, **FOREVER)
    lake.run("load", write_rides(lake, "rides.csv", made), "--side", "demand")
    assert (
        lake.scalar(
            "select count(*) from information_schema.columns where table_name = 'features' "
            f"and table_schema = '{lake.schema}'"
        )
        == 4 + 900
    )
    declared.assert_stored(lake, made)
    lake.run("publish", "start")
    for command in (["verify"], ["verify", "--online"], ["map"], ["dbt", "run"]):
        lake.run(*command)
    assert lake.scalar("select count(c_mean_ring60) from features_15min") > 0
    lake.run("training-set", "rides.csv", "--out", "set.parquet")

    daily = Declaration([0], [1440], resolution=0)
    daily.write(lake, **FOREVER)
    lake.run("publish", "stop")
    lake.run("backfill", "--yes")
    daily.assert_stored(lake, made)
