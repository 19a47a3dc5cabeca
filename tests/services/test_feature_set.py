"""A declared feature set from files to a training set, and a change of it."""

import json
from dataclasses import replace

import h3.api.basic_int as h3
import pyarrow.parquet as pq

from support import oracle
from support.declared import CENTRE, EXAMPLE, Ride, rides, write_rides
from support.oracle import at

DEMAND = rides(1, at("10:00"), 40, 60)


def training_row(lake, time, place=CENTRE):
    labels = write_rides(lake, "labels.csv", [Ride(time, *place, None, "van")])
    lake.run("training-set", labels, "--out", "set.parquet", "--delay", "0")
    return pq.read_table(lake.folder / "set.parquet").to_pylist()[0]


def test_a_declaration_needs_no_sql_and_backfill_applies_another(lake):
    EXAMPLE.write(lake)
    path = write_rides(lake, "rides.csv", DEMAND)
    summary = lake.run("load", path, "--side", "demand").stdout
    without = sum(ride.fare_amount in ("", "free") for ride in DEMAND)
    assert f"{without} events without a value of fare" in summary
    EXAMPLE.assert_stored(lake, DEMAND)
    listed = json.loads(lake.run("features", "--format", "json").stdout)
    assert [row["name"] for row in listed if row["used_by"] == "models"] == EXAMPLE.names

    row = training_row(lake, at("10:30"))
    key = (oracle.minute_of(at("10:30")), "van", h3.latlng_to_cell(*CENTRE, 8))
    assert {n: row[f"demand_{n}"] for n in EXAMPLE.names} == EXAMPLE.features(DEMAND)[key]
    assert {row[f"cancellations_{name}"] for name in EXAMPLE.names} == {None}
    quiet = training_row(lake, at("10:30"), (10, 10))
    assert {n: quiet[f"demand_{n}"] for n in EXAMPLE.names} == EXAMPLE.quiet("demand")

    changed = replace(EXAMPLE, rings=[2, 0], windows=[5, 7])
    changed.write(lake)
    refusal = lake.run("load", path, "--side", "supply", status=1).stderr
    assert "rings: [0, 1, 3] -> [0, 2]" in refusal
    assert "hexlake backfill" in refusal
    assert "the rings 1, 3; the windows 15, 60" in lake.run("backfill", status=1).stderr
    lake.run("backfill", "--yes")
    changed.assert_stored(lake, DEMAND)
    assert lake.scalar("select count_if(is_stale) from window_status") == 0
