"""The online store and training sets, against brute force."""

import csv
import json
import random
from datetime import timedelta

import h3.api.basic_int as h3
import numpy as np
import pyarrow.parquet as pq

from support import oracle
from support.city import traffic
from support.oracle import FEATURES, Event
from support.serving import (
    AREA,
    CENTRE,
    MINUTE,
    assert_serves,
    assert_the_reader_can_only_look_up,
    client,
    in_store,
    served,
    this_minute,
)


def assert_unpacks_exactly(lake):
    chance = np.random.default_rng(1)
    cases = np.nan_to_num(chance.integers(0, 2**32, (10, 54), "u4").view("f4"))
    cases[0, :4] = [0, 1e-45, 1.1754944e-38, 3.4028235e38]
    for numbers in cases:
        packed = numbers.astype(">f4").tobytes().hex()
        [row] = in_store(lake, f"select * from unpacked(decode('{packed}', 'hex'))")
        assert np.array(row, "f4").tolist() == numbers.tolist()


def test_lookups_and_training_follow_a_stream(lake, stream):
    lake.env["HEXLAKE_TIME_TO_LIVE"] = "2h"
    start = this_minute() - 60 * MINUTE
    demand = [*traffic(1, start, 6, 80), Event(start - 40 * MINUTE, 48.85, 2.35, None, "gone")]
    supply = [event._replace(product="any") for event in traffic(2, start, 6, 30)]

    def feed_until(minute):
        for side in ("demand", "supply"):
            stream.heartbeat(start + minute * MINUTE, side)
        wanted = start + minute * MINUTE
        stream.wait_for(lambda: {served(reader, s)[1] for s in ("demand", "supply")} == {wanted})

    stream.start()
    try:
        assert "lookups give `expired`" in lake.run("publish", "start").stderr
        reader = client(lake)
        stream.send(sorted(demand, key=lambda event: event.event_time), partition=0)
        stream.send(sorted(supply, key=lambda event: event.event_time), "supply", partition=0)
        feed_until(6)
        assert_serves(reader, demand, start + 6 * MINUTE)
        assert_serves(reader, supply, start + 6 * MINUTE, "supply", stored="any")
        # After a task has ended, Flink may take failed ones for ended too.
        assert [job["tasks"]["finished"] for job in lake.running_jobs()] == [0, 0]
        assert set(reader.lookup(CENTRE, "gone").demand.values.values()) == {0}
        for place, product in ((CENTRE, "rocket"), (CENTRE, "'; --\0"), ((48.9, 2.35), "van")):
            found = reader.lookup(place, product)
            assert [(s.status, s.values) for s in (found.demand, found.supply)] == [
                ("unknown", {})
            ] * 2

        flags = ["--lat", 48.85, "--lng", 2.35, "--product", "van", "--format", "json"]
        rows = json.loads(lake.run("lookup", *flags).stdout)
        assert [(row["cell"], row["status"]) for row in rows] == [(str(CENTRE), "ok")] * 2
        values = list(reader.lookup(CENTRE, "van").demand.values.values())
        assert np.array([rows[0][name] for name in FEATURES], "f4").tolist() == values
        for product, expected in (("van", values), ("gone", [0] * 54), ("rocket", None)):
            sql = f"select * from lookup({CENTRE}, '{product}')"
            first, second = in_store(lake, sql, "hexlake_reader")
            assert (first[1], second[1]) == ("demand", "supply")
            assert first[4] == ("ok" if expected else "unknown")
            np.testing.assert_equal(np.array(first[6:], "f4"), expected or [np.nan] * 54)
        assert_the_reader_can_only_look_up(lake)
        for no_cell in (CENTRE - 1, h3.cell_to_parent(CENTRE), -1):
            sql = f"select distinct status from lookup({no_cell}, 'van')"
            assert in_store(lake, sql, "hexlake_reader") == [("unknown",)]

        assert_unpacks_exactly(lake)
        one_bit_off = "set_bit(packed, 600, 1 - get_bit(packed, 600))"
        first_block = "cell = (select min(cell) from features)"
        in_store(lake, f"update features set packed = {one_bit_off} where {first_block}")
        report = lake.run("verify", "--online", status=1).stdout.splitlines()
        assert [line.split()[-3:] for line in report[2:]] == [["0", "0", "2"], ["0", "0", "1"]]

        # One late event is tolerated. Its share is largest in the shortest window that holds it.
        late = [Event(start + 2 * MINUTE, 48.85, 2.35, None, "economy")] * 6
        stream.send(late[:1])
        stream.wait_for(lambda: reader.lookup(CENTRE, "van").demand.late_share)
        in_window = sum(event.event_time >= start + 2 * MINUTE for event in demand)
        assert reader.lookup(CENTRE, "van").demand.late_share == 1 / (in_window + 1)
        assert set(reader.lookup(CENTRE, "gone").demand.values.values()) == {0}
        stream.send(late[1:])
        stream.wait_for(lambda: served(reader)[0] == "stale")
        assert reader.lookup(CENTRE, "gone").demand.values == {}
        feed_until(10)
        assert reader.lookup(CENTRE, "van").supply.values == {}
        assert served(reader, "supply")[0] == "silent"
        stream.wait_for_records(len(demand + supply + late))
        lake.run("verify", "--online")
    finally:
        lake.run("publish", "stop")
    stream.wait_for_checkpoints(1)
    stream.cancel()
    check_training_set(lake, start, demand + late, supply)


def check_training_set(lake, start, demand, supply):
    """Both sides are covered up to minute 10, and the late events of demand count."""
    chance = random.Random(3)
    labels = [
        [
            start + timedelta(seconds=chance.choice([30, 90, chance.uniform(40, 800)])),
            *h3.cell_to_latlng(chance.choice(AREA)),
            chance.choice(["economy", "van", "gone"]),
            f"{number:03}",
            number,
        ]
        for number in range(200)
    ]
    labels += [["soon", 48.85, 2.35, "van", "NA", 0], [start + MINUTE, 48.9, 2.35, "van", "=1", 0]]
    with (lake.folder / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["time", "lat", "lng", "product", "id", "fare"], *labels])
    output = lake.run("training-set", "labels.csv", "--out", "set.parquet").stdout
    assert "2 rows (bad_time 1, outside_area 1)" in output
    rows = pq.read_table(lake.folder / "set.parquet").to_pylist()
    assert [(row["id"], row["fare"]) for row in rows] == [tuple(label[4:]) for label in labels]
    assert {row["supply_ring0_1min"] for row in rows[200:]} == {None}

    first_supply = min(oracle.minute_of(event.event_time) for event in supply) + 1
    covered = {
        "demand": range(oracle.minute_of(start) - 39, oracle.minute_of(start) + 11),
        "supply": range(first_supply, oracle.minute_of(start) + 11),
    }
    kinds = set()
    for side, events in (("demand", demand), ("supply", supply)):
        expected = oracle.features(events, area=set(AREA))
        for (time, lat, lng, product, *_), row in zip(labels[:200], rows, strict=False):
            minute = oracle.minute_of(time - timedelta(seconds=30))
            assert oracle.minute_of(row["features_window_end"]) == minute
            key = (minute, "any" if side == "supply" else product, h3.latlng_to_cell(lat, lng, 9))
            actual = [row[f"{side}_{name}"] for name in FEATURES]
            if minute in covered[side]:
                np.testing.assert_allclose(actual, expected.get(key, np.zeros(54)), rtol=1e-6)
            else:
                assert actual == [None] * 54
            kinds.add((minute in covered[side], key in expected))
    assert kinds >= {(True, True), (True, False), (False, True)}


def test_a_schema_that_was_never_published_says_so(lake):
    assert "hexlake publish start" in lake.run("lookup", "--cell", CENTRE, status=1).stderr
