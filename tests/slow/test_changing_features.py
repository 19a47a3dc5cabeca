"""Changes of the feature set, on schemas that have streams and expired hours."""

from dataclasses import replace

import pyarrow.parquet as pq
import pytest

from support import oracle
from support.declared import EXAMPLE, Declaration, Ride, assert_equal, rides, write_rides
from support.history import write_namespaces
from support.lake import wait_for
from support.oracle import at
from support.stream import Stream

pytestmark = pytest.mark.slow

PLAIN = Declaration([0, 1], [2, 10])
FARE = {"fare": EXAMPLE.measures["fare"]}


def blanked(rows, is_unknown):
    """`is_unknown` takes a row's key and a feature's name."""
    return {
        key: {name: None if is_unknown(key, name) else value for name, value in row.items()}
        for key, row in rows.items()
    }


def window_of(name):
    return int(name.rpartition("_")[2].removesuffix("min"))


def test_a_stream_goes_on_through_a_change_that_is_killed(lake):
    stream, made = Stream(lake), rides(4, at("10:00"), 50, 90)
    before, after = made[:70], made[70:]
    PLAIN.write(lake)
    stream.start()
    try:
        stream.send([ride.message() for ride in before])
        stream.wait_for_records(len(before))
        changed = Declaration([0, 1, 2], [2, 10, 20], FARE, {"waiting": {}})
        changed.write(lake)
        assert "hexlake stream stop" in lake.run("backfill", status=1).stderr
        stream.cancel()
        wait_for(lambda: not stream.jobs())
        assert "hexlake backfill" in stream.start(status=1).stderr

        killed = lake.start("backfill")
        wait_for(lambda: "fare" in lake.scalar("select feature_set from schema_info"))
        killed.kill()
        killed.communicate()
        assert "is not complete" in stream.start(status=1).stderr
        lake.run("backfill")

        assert "rebuilt from the lake" in stream.start().stderr
        stream.send([ride.message() for ride in after])
        stream.close_until(at("11:30"))
        lake.run("stream", "stop")
    finally:
        stream.cancel()

    last = oracle.minute_of(before[-1].event_time)
    expected = blanked(
        changed.features(made),
        lambda key, name: "fare" in name and key[0] - window_of(name) <= last,
    )
    assert_equal(changed.stored(lake), expected)
    assert lake.query("select count(*), count_if(is_late) from events") == [(len(made), 0)]
    assert not any(lake.stale_hours().values())
    lake.run("verify")

    replace(changed, measures={"fare": {"field": "fare_amount", "decimals": 3}}).write(lake)
    assert "needs a new name" in lake.run("backfill", "--yes", status=1).stderr


def test_a_new_feature_is_unknown_without_its_events_until_they_are_loaded_anew(lake):
    made = rides(5, at("10:00"), 55, 60)
    path = write_rides(lake, "rides.csv", made)
    PLAIN.write(lake)
    lake.run("load", path, "--side", "demand")
    replace(PLAIN, measures=FARE).write(lake)
    training = ["training-set", path, "--out", "set.parquet"]
    assert "another feature set than the settings" in lake.run(*training).stderr
    cause = "were stored before fare was declared"
    assert cause in lake.run("backfill").stderr
    assert lake.scalar("select count(fare_sum_ring1_10min) from features") == 0
    assert cause in lake.run(*training).stderr
    assert cause not in lake.run(*training, "--columns", "demand_ring*").stderr
    lake.run("load", path, "--side", "demand", "--replace")
    measured = replace(PLAIN, measures=FARE)
    measured.assert_stored(lake, made)

    write_namespaces(lake, van={"keep": {"events": "1d"}})
    lake.run("maintain")
    wider = replace(measured, rings=[0, 1, 2])
    wider.write(lake)
    assert "have expired" not in lake.run("backfill").stderr
    assert_equal(wider.stored(lake), wider.features(made))

    write_namespaces(lake, van={"keep": {"events": "1d", "counts": "1d"}})
    lake.run("maintain")
    changed = replace(measured, rings=[0, 1, 2, 3])
    changed.write(lake)
    assert "have expired" in lake.run("backfill").stderr
    had_a_row = wider.features(made)
    expected = {k: v for k, v in changed.features(made).items() if k[1] != "van" or k in had_a_row}
    expected = blanked(expected, lambda key, name: key[1] == "van" and "ring3" in name)
    assert_equal(changed.stored(lake), expected)
    assert lake.query(
        "select product, count(ring3_mean) > 0, count(ring1_mean) > 0 from features_15min "
        "group by 1 order by 1"
    ) == [("economy", True, True), ("van", False, True)]

    labels = [Ride(at("10:30"), 10, 10, None, product) for product in ("economy", "van")]
    lake.run("training-set", write_rides(lake, "labels.csv", labels), "--out", "set.parquet")
    found = pq.read_table(lake.folder / "set.parquet").to_pydict()
    assert (found["demand_ring1_2min"], found["demand_ring3_2min"]) == ([0, 0], [0, None])
