"""Whatever is loaded, repeated, replaced or taken back, features follow from the events."""

import gzip
import shlex
from datetime import UTC, datetime, timedelta

import pyarrow.parquet as pq
import pytest

from support import oracle
from support.city import BLOCK, square, traffic, use_area
from support.lake import wait_for
from support.oracle import Event, at


@pytest.fixture
def lake(lake):
    use_area(lake)
    return lake


def assert_holds(lake, events, polygon=BLOCK):
    oracle.assert_same(lake.features(), oracle.features(events, area=oracle.cells_in(polygon)))
    assert lake.query("select * from window_status where is_stale") == []


@pytest.mark.slow
def test_overlapping_files_add_up_and_can_be_taken_back(lake):
    first = traffic(1, at("09:50"), 20, 80)
    second = traffic(2, at("10:00"), 100, 80) + first[:10]
    lake.run("load", lake.write("first.csv", first), "--side", "demand")
    lake.run("load", lake.write("it's the second.csv", second), "--side", "demand")
    assert_holds(lake, first + second)

    loads = lake.loads()
    assert [(load["file"].rpartition("/")[2], load["events"]) for load in loads] == [
        ("first.csv", 80),
        ("it's the second.csv", 90),
    ]
    lake.run("unload", loads[1]["id"])
    assert_holds(lake, first)
    assert lake.scalar("select max(window_end) from coverage") == at("10:10")
    assert "has no load" in lake.run("unload", loads[1]["id"], status=1).stderr


@pytest.mark.slow
def test_the_same_rows_count_once_until_replaced(lake):
    events = traffic(3, at("10:00"), 20, 40, actors=0)
    local = [event._replace(event_time=event.event_time.replace(tzinfo=None)) for event in events]
    path = lake.write("trips.csv", [*local, ("never", 48.85, 2.35, "", "")])
    narrow = lake.run("load", path, "--side", "demand", "--to", "2024-03-01 10:10")
    assert "without a zone were read as UTC" in narrow.stderr
    assert lake.scalar("select count(*) from events") == sum(
        e.event_time < at("10:10") for e in events
    )

    compressed = lake.folder / "copy.gz"
    compressed.write_bytes(gzip.compress(path.read_bytes()))
    assert "stored by an earlier load" in lake.run("load", compressed, "--side", "demand").stdout
    assert_holds(lake, events)
    assert [(load["events"], load["rejected"]) for load in lake.loads()] == [(40, 1)]

    in_paris = ["load", path, "--side", "demand", "--timezone", "Europe/Paris"]
    assert "Add --replace" in lake.run(*in_paris, status=1).stderr
    other = Event(at("09:05"), 48.85, 2.35)
    warning = lake.run(
        *in_paris[:2],
        lake.write("other.csv", [other]),
        *in_paris[2:],
        "--replace",
        "--actor",
        "none",
    )
    assert "have no actors and overlap in time" in warning.stderr
    shifted = [e._replace(event_time=e.event_time - timedelta(hours=1)) for e in events]
    assert_holds(lake, [*shifted, other])
    assert lake.scalar("select count(*) from rejected_events") == 1


def test_every_record_ends_in_one_table_with_its_line(lake):
    product = '\'; DROP TABLE events; -- ${schema} "é"'
    quoted = product.replace('"', '""')
    lines = [
        b"time,lat,lng,product",
        f'2024-03-01T10:00:00Z,48.85,2.35,"{quoted}"'.encode(),
        b"2024-03-01T10:05:00Z,48.85,2.35,",
        b"2024-03-01T10:00:00Z,48.85",
        b"2024-03-01T10:00:00Z,48.85,2.35,\xff",
        b"2024-03-01T10:00:00Z,48.85,2.35," + b"x" * 70_000,
        b"2024-02-30T10:00:00Z,48.85,2.35,",
        b"2124-03-01T10:00:00Z,48.85,2.35,",
        b"2024-03-01T10:00:00Z,401,2.35,",
        b"2024-03-01T10:00:00Z,NaN,2.35,",
        b"2024-03-01T10:00:00Z,-0.0,0,",
        b"2024-03-01T10:00:00Z,48.95,2.35,",
        b"2024-03-01T10:00:00Z,48.85,2.35,a\0b",
        b"2024-03-01T10:00:00Z,48.85,2.35," + b"x" * 513,
        b"1970-01-01T00:00:00Z,48.85,2.35,",
        b"2024-03-08T10:05:00.000001Z,48.85,2.35,",
    ]
    path = lake.folder / "mixed.csv"
    path.write_bytes(b"\n".join(lines))
    foreseen = lake.run("load", path, "--side", "supply", "--dry-run").stdout
    result = lake.run("load", path, "--side", "supply", "--yes")

    assert lake.query("select position, product from events order by 1") == [
        (2, product),
        (3, "any"),
        (15, "any"),
        (16, "any"),
    ]
    assert lake.query("select position, reason from rejected_events order by 1") == [
        (4, "malformed"),
        (5, "malformed"),
        (6, "too_large"),
        (7, "bad_time"),
        (8, "future_time"),
        (9, "bad_coordinates"),
        (10, "bad_coordinates"),
        (11, "bad_coordinates"),
        (12, "outside_area"),
        (13, "bad_product"),
        (14, "bad_product"),
    ]
    assert (
        lake.scalar("select payload from rejected_events where position = 9") == lines[8].decode()
    )
    for output in (foreseen, result.stdout):
        assert "11 rows (bad_coordinates 3, " in output
        assert "bad_product 2" in output
    assert lake.query("select distinct product from rejected_events") == [("any",)]

    # The last two events lie more than seven days from the others, and nothing between is known.
    assert "between 1970-01-01 00:00 (row 15) and 2024-03-01 10:00 UTC (row 2)" in result.stderr
    assert lake.query("select window_end, event_count from coverage order by 1") == [
        (at("00:01", "1970-01-01"), 1),
        *((at(f"10:0{minute}"), int(minute in (1, 6))) for minute in range(1, 7)),
        (at("10:06", "2024-03-08"), 1),
    ]
    times = [at("10:04"), at("10:04", "2000-01-01"), at("10:04", "2024-03-04")]
    labels = lake.write("labels.csv", [Event(time, 48.85, 2.35) for time in times])
    lake.run("training-set", labels, "--out", "set.parquet")
    training_set = pq.read_table(lake.folder / "set.parquet")
    assert training_set["supply_ring0_1min"].to_pylist() == [0, None, None]


@pytest.mark.slow
def test_a_query_over_a_file_is_a_reading_flag(lake):
    events = [Event(at(f"10:0{minute}"), 48.85, 2.35) for minute in range(3)]
    lines = [f"2024,3,1,10,{minute},488500000,23500000" for minute in range(3)]
    path = lake.folder / "parts.csv"
    path.write_text("\n".join(["y,m,d,h,n,latE7,lngE7", *lines, "2024,3,1,10,3,990000000,1"]))
    query = (
        "SELECT make_timestamp(y, m, d, h, n, 0) AS time, "
        "latE7 / 1e7 AS lat, lngE7 / 1e7 AS lng FROM file ORDER BY random()"
    )
    command = ["load", path, "--side", "demand", "--select"]
    lake.run(*command, query)
    assert "stored by an earlier load" in lake.run(*command, query).stdout
    assert "Add --replace" in lake.run(*command, f"{query} LIMIT 9", status=1).stderr
    assert_holds(lake, events)
    assert lake.query("select position from events order by event_time") == [(2,), (3,), (4,)]
    assert lake.query(
        "select position, reason, json_extract_scalar(payload, '$.source_row') from rejected_events"
    ) == [(5, "bad_coordinates", "5")]

    folder = lake.folder / "labels" / "dt=2024-03-01"
    folder.mkdir(parents=True)
    (folder / "part-0.csv").write_text("clock,latE7\n10:02:45,488500000\n")
    query = "SELECT dt || ' ' || clock AS time, latE7 / 1e7 AS lat, 2.35 AS lng FROM file"
    lake.run("training-set", "labels", "--select", query, "--out", "set.parquet")
    (row,) = pq.read_table(lake.folder / "set.parquet").to_pylist()
    assert (row["features_window_end"], row["demand_ring0_1min"]) == (at("10:02"), 1)


@pytest.mark.slow
def test_a_killed_load_is_completed_by_running_it_again(lake):
    events = traffic(4, at("10:00"), 20, 60, actors=0)
    command = ["load", lake.write("events.csv", events), "--side", "demand"]
    for job in ("ingest", "features_from_counts"):
        process = lake.start(*command)
        wait_for(lambda job=job: any(j["name"].endswith(job) for j in lake.running_jobs()))
        process.kill()
        process.communicate()
    assert [load["state"] for load in lake.loads()] == ["loading"]
    assert lake.stale_hours()["demand"] == ["2024-03-01T10:00:00Z"]
    assert lake.query("select * from coverage") == []

    process = lake.start(*command)
    wait_for(lambda: "Storing events" in process.stderr.readline())
    lake.kill("taskmanager-1")
    assert "taskmanager-1 has died" in process.communicate()[1]
    assert process.returncode == 1

    lake.run(*command)
    assert lake.scalar("select count(*) from events") == 60
    assert_holds(lake, events)
    assert [load["state"] for load in lake.loads()] == ["loaded"]


@pytest.mark.slow
def test_backfill_repairs_what_is_stale(lake):
    events = traffic(5, at("10:00"), 10, 30) + traffic(6, at("12:00"), 10, 30)
    lake.run("load", lake.write("events.csv", events), "--side", "demand")

    lake.query("delete from events where position = 40")
    del events[38]
    assert lake.stale_hours() == {"demand": ["2024-03-01T12:00:00Z"], "supply": []}
    assert lake.scalar("select count_if(is_stale) from coverage") > 0
    assert "demand: 1 hour recomputed" in lake.run("backfill").stdout
    assert_holds(lake, events)

    smaller = square(48.85, 2.35, 0.009)
    use_area(lake, smaller)
    assert lake.stale_hours()["demand"] == ["2024-03-01T10:00:00Z", "2024-03-01T12:00:00Z"]
    forgotten = lake.run(
        "load", "events.csv", "--side", "supply", status=1, HEXLAKE_SERVICE_AREA=""
    )
    assert "has a service area" in forgotten.stderr
    assert "demand: 2 hours recomputed" in lake.run("backfill").stdout
    assert_holds(lake, events, smaller)


@pytest.mark.slow
def test_two_loads_at_once_take_turns_and_write_no_future_window(lake):
    start = datetime.now(UTC) - timedelta(minutes=10)
    files = [traffic(7, start, 5, 20), traffic(8, start, 5, 20)]
    processes = [
        lake.start("load", lake.write(f"{n}.csv", events), "--side", "demand")
        for n, events in enumerate(files)
    ]
    errors = [process.communicate()[1] for process in processes]
    assert [process.returncode for process in processes] == [0, 0], errors

    actual = lake.features()
    newest = max(minute for minute, _, _ in actual)
    assert oracle.minute_of(start) + 10 <= newest <= oracle.minute_of(datetime.now(UTC))
    expected = oracle.features(files[0] + files[1], area=oracle.cells_in(BLOCK))
    oracle.assert_same(actual, {key: row for key, row in expected.items() if key[0] <= newest})


@pytest.mark.slow
def test_verify_counts_missing_extra_and_differing_rows(lake):
    lake.run("load", lake.write("events.csv", traffic(9, at("10:00"), 5, 20)), "--side", "demand")
    total = lake.scalar("select count(*) from features")
    cell = lake.scalar("select min(cell) from features")

    def row(minute):
        return f"cell = {cell} and product = 'van' and minute(window_end) = {minute}"

    lake.query(f"delete from features where {row(10)}")
    lake.query(f"insert into features select * from features where {row(11)} or {row(12)}")
    lake.query(f"update features set ring2_4min = 1e-9 where {row(13)} or {row(14)} or {row(15)}")
    result = lake.run("verify", status=1)
    assert result.stdout.splitlines()[2].split() == ["demand", str(total), "1", "2", "3"]
    lake.run(*shlex.split(result.stderr.rpartition("hexlake ")[2]))
    lake.run("verify", "--from", "2024-03-01 10:10", "--to", "2024-03-01 10:20")
