"""One lake through its life: dbt's models, an actor who leaves, and retention."""

import json

import h3.api.basic_int as h3
import pytest

from support import history, oracle
from support.city import BLOCK, square, traffic
from support.history import NO_OLD_SNAPSHOTS, write_namespaces
from support.oracle import Event, at

LEAVER = "zz-o'leaver"
START, END = at("10:00"), at("12:20")
STAYING = [
    Event(START, 48.85, 2.35, "first", "van"),
    Event(at("12:19"), 48.85, 2.35, "last", "economy"),
    *traffic(1, START, 139, 150),
]
DEMAND = [*STAYING, Event(at("10:50"), 48.851, 2.351, LEAVER, "van")]


@pytest.fixture(scope="module")
def lived(new_lake):
    """For the tests that only read."""
    return live_in(new_lake())


def live_in(lake):
    parts = {"<Old> 'Town'": square(48.85, 2.35, 0.005), "Around": BLOCK}
    named = [
        {"type": "Feature", "properties": {"Name": n}, "geometry": g} for n, g in parts.items()
    ]
    area = lake.folder / "area.geojson"
    area.write_text(json.dumps({"type": "FeatureCollection", "features": named}))
    lake.env["HEXLAKE_SERVICE_AREA"] = str(area)
    write_namespaces(lake, blocked=["spam"], old={"accept_back": "1d"})
    refused = [
        Event(START, 48.85, 2.35, LEAVER, "spam"),
        Event(START, 48.85, 2.35, f"{LEAVER}2"[1:], "old-timer"),
    ]
    lake.run("load", lake.write("demand.csv", DEMAND + refused), "--side", "demand")
    lake.run("dbt", "build")
    return lake


def test_namespaces_refuse_events(lived):
    assert lived.query("select reason, product from rejected_events order by 1") == [
        ("blocked", "spam"),
        ("too_old", "old-timer"),
    ]


def test_rollups_cover_the_complete_buckets(lived):
    history.assert_rollups(lived, DEMAND, START, END)


def test_a_dashboard_sees_the_latest_minute(lived):
    rows = lived.query(
        "select product, cell, hex_id, lat, lng, area_name, demand, supply from latest_minute",
        user="bi",
    )
    column = oracle.FEATURES.index("ring3_8min")
    expected = {
        key[1:]: values[column]
        for key, values in history.features(DEMAND).items()
        if key[0] == oracle.minute_of(END)
    }
    assert {row[:2]: row[6] for row in rows} == pytest.approx(expected, rel=1e-6)
    old_town = oracle.cells_in(square(48.85, 2.35, 0.005))
    for _, cell, hex_id, lat, lng, name, _, supply in rows:
        assert (hex_id, supply) == (h3.int_to_str(cell), None)
        assert (lat, lng) == pytest.approx(h3.cell_to_latlng(cell), abs=1e-9)
        assert name == ("<Old> 'Town'" if cell in old_town else "Around")
    assert lived.query("select side, complete_through from pipeline_health order by 1", "bi") == [
        ("demand", END),
        ("supply", None),
    ]
    vans = [event for event in DEMAND if event.product == "van"]
    assert lived.query("select events, cells from top_writers where product = 'van'", "bi") == [
        (len(vans), len({h3.latlng_to_cell(event.lat, event.lng, 9) for event in vans}))
    ]


@pytest.mark.slow
def test_a_forgotten_actor_is_in_no_object(lake):
    lived = live_in(lake)
    assert {".parquet", ".avro"} <= set(history.objects_holding(lived, LEAVER))

    output = lived.run("forget", "--actor", LEAVER).stdout

    assert "1 event and 1 rejected record" in output
    assert "Kafka" in output
    assert history.objects_holding(lived, LEAVER) == []
    assert lived.scalar("select count(*) from rejected_events") == 1
    oracle.assert_same(lived.features(), history.features(STAYING))
    history.assert_rollups(lived, STAYING, START, END)


@pytest.mark.slow
def test_history_outlives_its_minutes(lake):
    lived = live_in(lake)
    write_namespaces(
        lived,
        van={"keep": {"events": "30d", "features": "30d", "features_15min": "30d"}},
        eco={"keep": {"features": "30d"}},
    )
    before = lived.checksum()
    foreseen = lived.run("maintain", "--dry-run").stdout
    assert lived.checksum() == before

    done = lived.run("maintain", **NO_OLD_SNAPSHOTS).stdout

    retention = [
        text.partition("Retention")[2].partition("Compaction")[0] for text in (foreseen, done)
    ]
    assert retention[0].replace("to remove", "removed") == retention[1]
    assert "in hours that are not rolled up" in done
    minutes = history.features(DEMAND)
    noon = oracle.minute_of(at("12:00"))
    oracle.assert_same(lived.features(), {k: v for k, v in minutes.items() if k[0] > noon})
    tiers = {"van": 60, "economy": 15}
    expected = history.rollup(minutes, 1, at("12:00"), END) | {
        key: values
        for product, length in tiers.items()
        for key, values in history.rollup(minutes, length, START, at("12:00")).items()
        if key[1] == product
    }
    oracle.assert_same(history.stored(lived, "features_history"), expected)

    schema = lived.status()["schema"]
    assert schema["stale_hours"] == {"demand": [], "supply": []}
    assert schema["tables"]["features"]["rows"] == sum(key[0] > noon for key in minutes)
    assert schema["tables"]["features"]["files"] <= 2
    assert "events" not in schema["namespaces"]["van"]
    assert schema["namespaces"]["eco"]["events"] == sum(e.product == "economy" for e in DEMAND)
    assert lived.query(
        "select count(*), sum(event_count), count(expired_products) from coverage"
    ) == [(140, len(DEMAND), 120)]
    assert lived.scalar('select count(*) from "features$snapshots"') == 1
