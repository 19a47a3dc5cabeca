"""One small pass through every command, with the results compared with brute force."""

import json
from datetime import UTC, datetime, timedelta

import pyarrow.parquet as pq
import pytest

from support import history, interface, oracle
from support.city import traffic, use_area
from support.lake import Lake, wait_for
from support.oracle import Event, at
from support.running import supervised
from support.serving import CENTRE, http_server, this_minute
from support.stream import Stream

pytestmark = pytest.mark.tour

HERE = (48.85, 2.35)
START, END = at("10:00"), at("11:00")
KEPT = [Event(START, *HERE, "first", "van"), Event(at("10:59"), *HERE, "last", "van")]
KEPT += traffic(1, START, 59, 40)
LEAVER = Event(at("10:30"), *HERE, "zz-leaver", "van")


class Tourist(Lake):
    """It notes the commands that it runs."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.commands = []

    def start(self, *arguments, **options):
        self.commands.append(" ".join(["hexlake", *map(str, arguments), ""]))
        return super().start(*arguments, **options)


def test_every_command(tmp_path):
    lake = Tourist(tmp_path / "home", "tour", tmp_path)
    try:
        for leg in (try_the_demo, set_up_a_project, keep_history, go_live):
            leg(lake)
    finally:
        lake.run("down")
    assert {service["state"] for service in lake.status()["services"].values()} == {"stopped"}

    names = {fact.partition(":")[0] for fact in interface.commands() if ": requires" in fact}
    assert [n for n in names if not any(line.startswith(f"{n} ") for line in lake.commands)] == []


def try_the_demo(lake):
    assert "Warschauer Strasse  economy" in lake.run("demo").stdout
    assert (lake.home / "demo.html").stat().st_size > 100_000
    count = "select count(*) as n from coverage where not is_stale"
    assert lake.run("sql", "--schema", "demo", "--format", "csv", count).stdout == "n\n120\n"
    for _ in range(2):
        lake.run("sql", "--schema", "demo", "select sum(ring0_1min) from features")
    assert "features" in lake.run("cache", "status").stdout
    assert json.loads(lake.run("cache", "advise").stdout)["databases"]
    assert "SERVER STARTED" in lake.run("logs", "trino", "--lines", "100000").stdout
    assert "jdbc:trino" in lake.run("up").stdout


def set_up_a_project(lake):
    lake.run("init", ".")
    use_area(lake)
    assert "stream: " in lake.run("check").stdout
    assert "features-demand.sql" in lake.run("render", "scripts").stdout
    lake.run("bundle", "bundle")
    assert (lake.folder / "bundle/flink/lib/hexlake-flink.jar").is_file()
    (lake.folder / "answer.sql").write_text("select 6 * 7;\n")
    with (lake.folder / "answer.sql").open() as typed:
        assert "42" in lake.run("shell", stdin=typed).stdout


def keep_history(lake):
    lake.run("load", lake.write("kept.csv", [*KEPT, LEAVER]), "--side", "demand")
    lake.run("load", lake.write("more.csv", traffic(2, START, 30, 9, 0)), "--side", "demand")

    # Back to layout 2, which the next command migrates.
    lake.query("drop view unknown_windows")
    lake.query("alter table rejected_events drop column actor_id")
    lake.query("alter table schema_info drop column feature_set")
    lake.query("update schema_info set layout_version = 2")
    second = lake.scalar("select load_id from loads where file_name like '%more.csv'")
    assert "Upgrading the schema" in lake.run("unload", second).stderr
    assert [load["events"] for load in lake.loads()] == [len(KEPT) + 1]
    oracle.assert_same(lake.features(), history.features([*KEPT, LEAVER]))

    assert "1 event" in lake.run("forget", "--actor", LEAVER.actor_id).stdout
    lake.query("delete from features where minute(window_end) = 7")
    assert "demand: 2 hours recomputed" in lake.run("backfill").stdout
    lake.run("verify")
    oracle.assert_same(lake.features(), history.features(KEPT))

    assert "ring20_32min" in lake.run("features").stdout
    assert "hexagons" in lake.run("map").stdout
    lake.run("training-set", lake.write("labels.csv", [LEAVER]), "--out", "set.parquet")
    [row] = pq.read_table(lake.folder / "set.parquet").to_pylist()
    expected = history.features(KEPT)[oracle.minute_of(at("10:29")), "van", CENTRE]
    assert row["demand_ring20_32min"] == pytest.approx(expected[-1])

    history.write_namespaces(lake, van={"keep": {"events": "1d"}})
    lake.run("maintain")
    assert lake.query("select distinct product from events") == [("economy",)]
    history.assert_rollups(lake, KEPT, START, END)
    assert "cell_balance" in lake.run("dbt", "list").stdout
    lake.run("dashboard", "--out", "dashboard.zip")
    assert lake.query("select distinct product from recent_totals", user="bi")


def go_live(lake):
    lake.env["HEXLAKE_ALLOWED_LATENESS_SECONDS"] = "1"
    stream, opened = Stream(lake), this_minute()
    past = traffic(3, opened - timedelta(minutes=3), 3, 20)
    lake.run("replay", lake.write("live.csv", past), "--side", "supply", "--keep-open")
    with supervised(lake) as run:
        run.wait_for(lambda: run.lookup(cell=CENTRE, product="van")["supply"]["values"])
        stream.wait_until_complete(opened, "supply")
        lake.run("status", "--strict")
        lake.run("stream", "stop")
        run.wait_for(lambda: run.metrics().get(("hexlake_stopped", "stream")))

    now = Event(datetime.now(UTC) + timedelta(seconds=1), *HERE, "punctual", "van")
    stream.send([now], "supply")
    assert "Resuming from a savepoint" in lake.run("stream", "start").stderr
    lake.run("publish", "start")
    closing = now.event_time.replace(second=0, microsecond=0) + timedelta(minutes=1)

    def served():
        flags = ["--cell", CENTRE, "--product", "van", "--format", "json"]
        supply = json.loads(lake.run("lookup", *flags).stdout)[1]
        return datetime.fromisoformat(supply["window_end"]) >= closing and supply

    found = wait_for(served, pause=2)
    minute = oracle.minute_of(datetime.fromisoformat(found["window_end"]))
    expected = history.features([*past, now])[minute, "van", CENTRE]
    assert [found[name] for name in oracle.FEATURES] == pytest.approx(expected, rel=1e-6)
    with http_server(lake) as http:
        answer = http.get("/v1/features", params={"cell": CENTRE, "product": "van"}).json()
    assert answer["sides"]["supply"]["values"]["ring20_32min"] > 0
    lake.run("verify", "--online")
    assert lake.status()["stream"]["sides"]["supply"]["events"] == len(past) + 1
    lake.run("publish", "stop")

    stream.cancel()
    wait_for(lambda: lake.status()["stream"]["state"] == "interrupted")
    lake.run("stream", "reset")
    assert lake.status()["stream"] is None
