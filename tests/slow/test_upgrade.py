"""The released commit makes a home and a project folder, and today's program goes on with them."""

import random
import shutil
import subprocess

import pyarrow.parquet as pq
import pytest

from support import history, oracle
from support.city import traffic, use_area
from support.declared import Declaration, Ride
from support.history import write_namespaces
from support.lake import CHECKOUT, Lake, wait_for
from support.oracle import Event, at
from support.serving import (
    CENTRE,
    assert_serves,
    assert_the_reader_can_only_look_up,
    client,
    served,
)
from support.stream import Stream

pytestmark = pytest.mark.upgrade

RELEASE = (CHECKOUT / "tests/released/COMMIT").read_text().strip()
HERE = (48.85, 2.35)
NOTHING_STALE = {"demand": [], "supply": []}

# The schema `past` has loads, rollups and expired hours, and a stream that was stopped.
START, END = at("10:00"), at("12:00")
LOADED = [
    Event(START, *HERE, "first", "van"),
    Event(at("11:59"), *HERE, "last", "economy"),
    *traffic(1, START, 119, 100),
]
REJECTED = [Event(START, 0, 0, "leaver", "economy"), Event(START, 0, 0, "other", "economy")]
A_YEAR_APART = [Event(at("10:00", day), *HERE, "one") for day in ("2023-03-01", "2024-03-01")]
RESUMED = sorted(traffic(2, at("14:00"), 20, 80))

# The schema `live` has a stream that was killed, and a publisher that two products have wedged.
STREAMED = sorted(traffic(3, at("10:00"), 20, 80))
LONG_NAME = "".join(random.Random(1).choices("abcdefghijklmnopqrstuvwxyz0123456789", k=3000))
UNFIT = [Event(at("10:08"), *HERE, None, product) for product in ("a\0b", LONG_NAME)]

# The schema `refitted` has a stream that was stopped, and gets other features.
REFITTED = sorted(traffic(5, at("10:00"), 20, 30))


def before(time, events):
    return [event for event in events if event.event_time < time]


def since(time, events):
    return [event for event in events if event.event_time >= time]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """Its launcher."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=CHECKOUT, capture_output=True)
    if archive.returncode != 0:
        pytest.skip(f"git's history lacks {RELEASE}: fetch all of it")
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder / "hexlake"


@pytest.fixture(scope="module")
def upgraded(release, tmp_path_factory):
    """The schemas, as the release left them, but with today's program."""
    folder = tmp_path_factory.mktemp("project")
    lakes = [Lake(folder / "home", schema, folder) for schema in ("past", "live", "refitted")]
    past, live, refitted = lakes
    today = past.program
    try:
        for lake in lakes:
            lake.program = [release]
            lake.env |= {"HEXLAKE_TIME_TO_LIVE": "100y", "HEXLAKE_SILENT_MINUTES": "32"}
            use_area(lake)
        past.run("init", ".")
        fill_the_past(past)
        stop_half_way(refitted)
        go_live(live)
        live.kill("jobmanager", "taskmanager-1")
        past.program = live.program = refitted.program = today
        yield lakes
    finally:
        past.run("down")


def fill_the_past(lake):
    write_namespaces(lake, van={"keep": {"events": "1d", "features": "1d"}})
    # An edit that changes no value, in a file of the feature statements.
    edited = lake.folder / "sql/pipeline/features/1_minute_counts.sql"
    edited.write_text(f"-- Ours.\n{edited.read_text()}")
    # dbt builds nothing at all if a model names a source that this file lacks.
    sources = lake.folder / "sql/dbt/models/sources.yml"
    sources.write_text(f"# Ours.\n{sources.read_text()}")
    lake.run("load", lake.write("demand.csv", LOADED + REJECTED), "--side", "demand")
    lake.run("maintain")
    lake.run("load", lake.write("supply.csv", A_YEAR_APART), "--side", "supply")
    stream = Stream(lake)
    stream.start()
    stream.send(before(at("14:10"), RESUMED))
    stream.wait_until_complete(at("14:08"))
    lake.run("stream", "stop")


def stop_half_way(lake):
    stream = Stream(lake)
    stream.start()
    stream.send(before(at("10:10"), REFITTED))
    stream.wait_for_records(len(before(at("10:10"), REFITTED)))
    lake.run("stream", "stop")


def go_live(lake):
    stream = Stream(lake)
    stream.start()
    stream.send([*before(at("10:05"), STREAMED), b"broken"])
    stream.close_until(at("10:05"))
    lake.run("publish", "start")
    assert_serves(client(lake), STREAMED, at("10:05"))
    stream.send(sorted(since(at("10:05"), before(at("10:10"), STREAMED)) + UNFIT))
    stream.wait_until_complete(at("10:08"))


def test_loads_rollups_and_expired_hours_open_whole(upgraded):
    lake, *_ = upgraded
    loads = {load["file"].rpartition("/")[2]: load for load in lake.loads()}
    economy = [event for event in LOADED if event.product == "economy"]
    assert (loads["demand.csv"]["events"], loads["demand.csv"]["rejected"]) == (len(economy), 2)
    assert lake.stale_hours() == NOTHING_STALE
    history.assert_rollups(lake, LOADED, START, END)
    minutes = history.features(LOADED)
    assert_loaded_minutes(lake, minutes)
    assert lake.query(
        "select count(*), sum(event_count), count(expired_products) from coverage "
        f"where side = 'demand' and window_end <= timestamp '{END}'"
    ) == [(120, len(LOADED), 120)]
    assert lake.scalar("select count(*) from coverage where side = 'supply'") == 2
    counts = "select product, sum(\"count\") from counts where side = 'demand' and window_end <= "
    counted = Declaration([0], [1], resolution=9).counted([Ride(*event) for event in economy])
    assert lake.query(f"{counts} timestamp '{END}' group by 1") == [("economy", len(counted))]

    labels = [Event(at("11:00:30"), *HERE, None, product) for product in ("economy", "van")]
    lake.run("training-set", lake.write("labels.csv", labels), "--out", "set.parquet")
    values = pq.read_table(lake.folder / "set.parquet")["demand_ring20_32min"].to_pylist()
    assert values == [
        pytest.approx(minutes[oracle.minute_of(at("11:00")), "economy", CENTRE][-1]),
        None,
    ]

    more = [event._replace(product="economy") for event in traffic(4, at("10:30"), 60, 20, 0)]
    lake.run("load", lake.write("more.csv", [*more, REJECTED[1]]), "--side", "demand")
    assert "1 rejected record" in lake.run("forget", "--actor", "leaver", "--yes").stdout
    assert lake.query("select actor_id from rejected_events order by 1") == [("other",), (None,)]
    assert_loaded_minutes(lake, history.features(LOADED + more))
    history.assert_rollups(lake, LOADED + more, START, END)


def assert_loaded_minutes(lake, minutes):
    """The van's have expired, apart from the windows after the last whole hour."""
    kept = {
        key: row
        for key, row in minutes.items()
        if key[1] == "economy" or key[0] > oracle.minute_of(END)
    }
    where = "side = 'demand' and window_end < timestamp '2024-03-01 14:00'"
    oracle.assert_same(lake.features(where), kept)


def test_a_stopped_stream_goes_on_with_its_windows_in_an_updated_folder(upgraded, tmp_path):
    original, *_ = upgraded
    lake = Lake(original.home, original.schema, tmp_path / "project")
    lake.env = original.env
    shutil.copytree(original.folder, lake.folder, ignore=shutil.ignore_patterns("home"))
    assert lake.run("init", ".", "--update").stdout.count("Merge") == 2
    (lake.folder / "sql/dbt/models/sources.yml.new").unlink()
    step = lake.folder / "sql/pipeline/features/1_minute_counts.sql"
    newer = step.with_suffix(".sql.new")
    assert step.read_text().startswith("-- Ours")
    step.write_text(f"-- Ours\n{newer.read_text()}")
    newer.unlink()
    lake.run("check")

    stream = Stream(lake)
    progress = stream.start().stderr
    assert "Resuming from a savepoint" in progress
    assert "rebuilt" not in progress
    stream.send(since(at("14:10"), RESUMED))
    stream.close_until(at("15:00"))
    lake.run("stream", "stop")
    streamed = lake.features("window_end > timestamp '2024-03-01 14:00'")
    oracle.assert_same(streamed, history.features(RESUMED))
    assert since(at("14:00"), stream.stored_events()) == RESUMED
    assert lake.stale_hours() == NOTHING_STALE


def test_a_killed_stream_and_its_publisher_go_on_in_the_folder_as_it_was(upgraded):
    _, lake, _ = upgraded
    stream, events = Stream(lake), sorted(STREAMED + UNFIT)
    assert "Resuming from a checkpoint" in stream.start().stderr
    lake.run("publish", "start")
    stream.send(since(at("10:10"), STREAMED))
    stream.close_until(at("10:20"))

    stream.assert_features(events, until=at("10:20"))
    assert stream.stored_events() == events
    assert lake.query("select payload from rejected_events") == [("broken",)]
    reader = client(lake)
    wait_for(lambda: served(reader) == ("ok", at("10:20")))
    for product in ("economy", LONG_NAME):
        assert_serves(reader, events, at("10:20"), product=product)
    lake.run("verify", "--online")
    assert_the_reader_can_only_look_up(lake)
    lake.run("publish", "stop")
    lake.run("stream", "stop")


def test_a_stopped_stream_rebuilds_its_windows_for_other_features_and_no_area(upgraded):
    *_, lake = upgraded
    declared = Declaration([0, 2], [3, 45], resolution=9)
    lake.env |= {"HEXLAKE_RINGS": "0,2", "HEXLAKE_WINDOWS": "3,45", "HEXLAKE_SERVICE_AREA": ""}
    lake.run("backfill", "--yes")
    stream = Stream(lake)
    assert "rebuilt from the lake" in stream.start().stderr
    stream.send(since(at("10:10"), REFITTED))
    stream.close_until(at("11:10"))
    lake.run("stream", "stop")
    declared.assert_stored(lake, [Ride(*event) for event in REFITTED])
    assert stream.stored_events() == REFITTED
    assert lake.stale_hours() == NOTHING_STALE
