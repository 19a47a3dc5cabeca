"""The counts as the history: their repair and retention, and all that is computed from them."""

import re
from datetime import timedelta
from itertools import compress

import h3.api.basic_int as h3
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import hexlake
from support import oracle
from support.declared import (
    CENTRE,
    EXAMPLE,
    Declaration,
    Ride,
    as_floats,
    rides,
    write_rides,
)
from support.history import write_namespaces
from support.oracle import at
from support.training import (
    History,
    as_notebook,
    assert_features,
    random_labels,
    training_rows,
)

pytestmark = pytest.mark.slow

DEMAND = rides(7, at("10:20"), 90, 200)
HISTORY = History(EXAMPLE, DEMAND)
LABELS = random_labels(8, at("10:10"), 110, 200)


def load(lake, made=DEMAND, *flags):
    path = write_rides(lake, "rides.csv", made)
    return lake.run("load", path, "--side", "demand", *flags).stdout


@pytest.fixture(scope="module")
def counted(new_lake):
    lake = new_lake()
    EXAMPLE.write(lake)
    load(lake, DEMAND, "--counts-only")
    return lake


def insert(lake, made):
    """As a user might, without a fingerprint."""
    rows = ", ".join(
        f"(timestamp '{r.event_time:%F %T.%f} UTC', 'demand', '{r.product}', {r.lat:.17e}, "
        f"{r.lng:.17e}, {h3.latlng_to_cell(r.lat, r.lng, 8)}, 'mine', {number}, now(), false, "
        f"nullif('{r.actor_id or ''}', ''))"
        for number, r in enumerate(made)
    )
    lake.query(
        "insert into events (event_time, side, product, lat, lng, cell, source, position, "
        f"ingested_at, is_late, actor_id) values {rows}"
    )


def test_no_later_event_changes_a_label_and_every_earlier_one_does(lake):
    """The inserted events take over actors and cells, and are counted before any repair."""
    EXAMPLE.write(lake)
    load(lake, DEMAND, "--counts-only")
    before = training_rows(lake, LABELS)
    middle = sorted(label.event_time for label in LABELS)[len(LABELS) // 2]
    later = [
        label._replace(actor_id=actor, event_time=max(label.event_time, middle))
        for label, actor in zip(LABELS, ["ann", None] * 100, strict=True)
        if oracle.minute_of(label.event_time) in HISTORY.minutes
    ]
    insert(lake, later)
    assert lake.stale_hours()["demand"]
    after = training_rows(lake, LABELS)
    is_same = [old == new for old, new in zip(before, after, strict=True)]
    assert all(
        same for same, label in zip(is_same, LABELS, strict=True) if label.event_time <= middle
    )
    assert not all(is_same)
    assert_features(after, LABELS, History(EXAMPLE, DEMAND + later))

    lake.run("backfill")
    assert not lake.stale_hours()["demand"]
    assert lake.scalar('select sum("count") from counts') == len(EXAMPLE.counted(DEMAND + later))
    assert lake.scalar("select count(*) from features") == 0
    lake.query("delete from events where source = 'mine'")
    assert lake.stale_hours()["demand"]
    assert training_rows(lake, LABELS) == before

    lake.run("backfill", "--from", "2024-03-01", "--to", "2024-03-02")
    EXAMPLE.assert_stored(lake, DEMAND)
    assert lake.scalar("select count(expired_products) + count_if(is_stale) from coverage") == 0


def test_labels_by_cell_with_some_columns(counted):
    cells = [h3.latlng_to_cell(label.lat, label.lng, 8) for label in LABELS]
    spelt = [[str, h3.int_to_str][number % 2](cell) for number, cell in enumerate(cells)]
    lines = [f"{a.event_time},{cell},{a.product}" for a, cell in zip(LABELS, spelt, strict=True)]
    path = counted.folder / "cells.csv"
    path.write_text("\n".join(["time,hexagon,product", *lines, "2024-03-01 11:00,nowhere,van"]))
    command = ["training-set", path, "--out", "set.parquet", "--cell", "hexagon", "--delay", "90s"]
    assert "bad_cell 1" in counted.run(*command, "--columns", "demand_ring[01]_*").stdout
    rows = pq.read_table(counted.folder / "set.parquet").to_pylist()
    names = [f"demand_ring{ring}_{window}min" for ring in (0, 1) for window in (5, 15, 60)]
    assert list(rows[0]) == ["time", "hexagon", "product", "features_window_end", *names]
    for row, label in zip(rows, LABELS, strict=False):
        expected = HISTORY.features(label, timedelta(seconds=90))
        assert [row[name] for name in names] == [expected[name] for name in names]

    assert "matches no feature" in counted.run(*command, "--columns", "ring0*", status=2).stderr
    assert "names no feature" in counted.run(*command, "--target", "tips", status=2).stderr
    path.write_text(f"time,hexagon\n2024-03-01 11:00,{h3.latlng_to_cell(*CENTRE, 7)}")
    assert "resolution 7, and the schema has 8" in counted.run(*command, status=1).stderr


def test_labels_at_regular_times(counted):
    period = ["--from", "2024-03-01 10:30", "--to", "2024-03-01 11:01"]
    result = counted.run("training-set", "--every", "15min", *period, "--out", "set.parquet")
    assert "--columns 'demand_*'" in result.stderr
    rows = pq.read_table(counted.folder / "set.parquet").to_pylist()
    minutes = range(oracle.minute_of(at("10:30")), oracle.minute_of(at("11:01")))
    cells = {cell for minute, _, cell, _ in EXAMPLE.counted(DEMAND) if minute in minutes}
    assert [(row["label_time"], row["product"], row["cell"]) for row in rows] == [
        (at(clock), product, cell)
        for clock in ("10:30", "10:45", "11:00")
        for product in ("economy", "van")
        for cell in sorted(cells)
    ]
    labels = [
        Ride(
            r["label_time"] - timedelta(seconds=30),
            *h3.cell_to_latlng(r["cell"]),
            None,
            r["product"],
        )
        for r in rows
    ]
    assert_features(rows, labels, HISTORY)


def test_frames_come_back_as_they_were_given(counted):
    table = pa.Table.from_pylist([label._asdict() for label in LABELS])
    frame = table.to_pandas().set_axis([7] * len(LABELS)).assign(odd=[object()] * len(LABELS))
    with as_notebook(counted):
        arrow, pandas, polars = (
            hexlake.training_set(labels, delay="0s", columns="demand_*")
            for labels in (table, frame, pl.from_arrow(table))
        )
    assert_features(arrow.to_pylist(), LABELS, HISTORY)
    assert_features(polars.to_dicts(), LABELS, HISTORY)
    pd.testing.assert_frame_equal(pandas[frame.columns], frame)
    added = pa.Table.from_pandas(pandas.drop(columns=frame.columns), preserve_index=False)
    assert_features(added.to_pylist(), LABELS, HISTORY)


def test_the_rendered_statement_serves_a_table_of_labels(counted):
    counted.run("render", "rendered")
    rows = ", ".join(
        f"({number}, timestamp '{a.event_time:%F %T.%f} UTC', "
        f"{h3.latlng_to_cell(a.lat, a.lng, 8)}, '{a.product}', 0)"
        for number, a in enumerate(LABELS)
    )
    counted.query(
        f"create view labels as select * from (values {rows}) "
        "as t (label, label_time, cell, product, delay_seconds)"
    )
    text = (counted.folder / "rendered/training-counts.sql").read_text().strip().rstrip(";")
    names = [f"demand_{name}" for name in EXAMPLE.names]
    found = counted.query(f"select {', '.join(names)} from ({text}) order by label")
    assert_features([as_floats(zip(names, row, strict=True)) for row in found], LABELS, HISTORY)


def test_the_map_of_counts_is_that_of_stored_rows(counted, lake):
    EXAMPLE.write(lake)
    load(lake)
    pages = []
    for each in (counted, lake):
        each.run("map", "--out", "map.html")
        pages.append((each.folder / "map.html").read_text().replace(each.schema, ""))
    assert pages[0] == pages[1]


def test_a_query_is_loaded_once_in_whatever_order_its_rows_come(counted, lake):
    EXAMPLE.write(lake)
    query = (
        "select event_time at time zone '{}' as event_time, lat, lng, actor_id, product, "
        "fare as fare_amount, cast(paid_by_card as int) as payment_type "
        f"from {counted.schema}.events"
    )
    command = ["load", "--side", "demand", "--query"]
    assert f"Stored    {len(DEMAND)} " in lake.run(*command, query.format("UTC")).stdout
    shuffled = query.format("Asia/Tokyo") + " order by random() limit 9999; -- again"
    assert "Stored    0 " in lake.run(*command, shuffled).stdout
    EXAMPLE.assert_stored(lake, DEMAND)
    assert len(lake.loads()) == 1
    lake.run(*command, "delete from events", status=1)
    assert "gives no row" in lake.run(*command, "select * from events limit 0", status=1).stderr
    assert lake.scalar("select count(*) from events") == len(DEMAND)


@pytest.mark.parametrize("expired", [("events", "features"), ("events", "counts")])
def test_training_outlives_the_events_by_the_counts_or_else_the_rows(lake, expired):
    EXAMPLE.write(lake)
    load(lake)
    lengths = dict.fromkeys([*expired, "features_15min", "features_hourly"], "1d")
    rules = {"keep": {"counts": "forever", **lengths}}
    write_namespaces(lake, economy=rules, van=rules)
    lake.run("maintain")
    assert [lake.scalar(f"select count(*) from {table}") for table in expired] == [0, 0]
    assert_features(training_rows(lake, LABELS), LABELS, HISTORY)
    served = training_rows(lake, LABELS, "--as-served")
    assert {row["demand_ring3_60min"] for row in served} == {None}
    copies = lake.run("forget", "--actor", "ann").stdout
    assert ("counts: 2 hours" in copies) == ("counts" not in expired)


def test_as_served_leaves_late_events_out_of_features_but_not_of_targets(lake):
    EXAMPLE.write(lake)
    load(lake, DEMAND, "--counts-only")
    lake.query("update events set is_late = true where actor_id = 'ann'")
    rows = training_rows(lake, LABELS, "--as-served", "--target", "demand_ring1_10min")
    punctual = History(EXAMPLE, [ride for ride in DEMAND if ride.actor_id != "ann"])
    punctual.minutes = HISTORY.minutes
    assert_features(rows, LABELS, punctual)
    targets = [row["target_demand_ring1_10min"] for row in rows]
    assert targets == [HISTORY.target(label, 1, 10) for label in LABELS]


def test_six_sparse_years_give_their_training_set(lake, shared_data):
    path = shared_data / "nyc_taxi_vinum.parquet"
    columns = ["--lat", "pickup_latitude", "--lng", "pickup_longitude"]
    refusal = lake.run("load", path, "--side", "demand", *columns, status=1).stderr
    assert "--counts-only" in refusal.partition("smaller:")[2].splitlines()[1]
    lake.run("load", path, "--side", "demand", *columns, "--counts-only")
    plan = lake.scalar("explain analyze select count(*) from coverage")
    splits = [int(count) for count in re.findall(r"Splits: (\d+)", plan)]
    assert 0 < sum(splits) < 200, "the files of six years are summarised, so none is opened"
    wanted = ["--target", "demand_ring20_60min", "--delay", "0"]
    lake.run("training-set", path, *columns, *wanted, "--out", "set.parquet")

    rows = pq.read_table(lake.folder / "set.parquet").to_pylist()
    trips = [
        Ride(
            at(*reversed(r["pickup_datetime"].split()[:2])),
            r["pickup_latitude"],
            r["pickup_longitude"],
        )
        for r in rows
    ]
    usable = [abs(t.lat) <= 90 and abs(t.lng) <= 180 and (t.lat, t.lng) != (0, 0) for t in trips]
    declaration = Declaration(list(oracle.RINGS), list(oracle.WINDOWS), resolution=9)
    history = History(declaration, list(compress(trips, usable)))
    assert len(rows) == 50_000
    assert_features(list(compress(rows, usable)), list(compress(trips, usable)), history)
    for row, trip in compress(zip(rows, trips, strict=True), usable):
        assert row["target_demand_ring20_60min"] == history.target(trip, 20, 60)
