"""The dashboard in a real Superset, on a day of 20 cities."""

import json
import zipfile
from collections import Counter
from datetime import timedelta

import h3.api.basic_int as h3
import httpx
import pytest
from playwright.sync_api import expect

from support import oracle
from support.browser import browser
from support.city import traffic, use_area
from support.declared import Declaration, rides, write_rides
from support.oracle import at

pytestmark = pytest.mark.slow

DECLARED = Declaration([0, 3], [1, 8])
CITIES = [(40 + number, 2.35) for number in range(20)]
END = at("00:00", "2024-03-02")


def a_day(seed):
    """With an event in the last minute, so that both sides end together."""
    made = [
        r for n, city in enumerate(CITIES) for r in rides(seed + n, at("00:00"), 1440, 200, city)
    ]
    return [*made, made[0]._replace(event_time=at("23:59"))]


@pytest.fixture(scope="module")
def day(new_lake):
    lake = new_lake()
    DECLARED.write(lake)
    made = {"demand": a_day(0), "supply": [r._replace(product="any") for r in a_day(100)[::3]]}
    made["supply"].append(made["demand"][-1]._replace(product="any", actor_id="last"))
    for side, own in made.items():
        lake.run("load", write_rides(lake, f"{side}.csv", own), "--side", side)
    return lake, made


@pytest.fixture(scope="module")
def charts(day):
    """By chart, the rows that the browser was given. Superset is in another time zone."""
    lake, _ = day
    process = lake.start("dashboard", "--port", "0", TZ="Asia/Kolkata")
    try:
        lines = [process.stdout.readline() for _ in range(2)]
        assert all(lines), process.stderr.read()
        password = (lake.home / "superset" / lake.schema / "password").read_text()
        with browser() as chromium:
            page, answers = chromium.new_page(viewport={"width": 1400, "height": 1200}), []
            page.on("response", lambda r: "/chart/data?form_data" in r.url and answers.append(r))
            page.goto(lines[0].split()[-1], timeout=300_000)
            page.fill("#username", "admin")
            page.fill("#password", password)
            page.keyboard.press("Enter")
            for drawn in (".deck_polygon canvas", ".echarts_timeseries_line canvas"):
                expect(page.locator(drawn).first).to_be_visible()
            expect(page.locator(".chart-container table tbody")).to_have_count(2)
            found = [answer.json()["result"][0]["data"] for answer in answers]
    finally:
        process.terminate()
        errors = process.communicate()[1]
    assert process.returncode == 0, errors
    marks = {"totals": "total_supply", "map": "outline", "spots": "shortage", "health": "side"}
    return {name: next(rows for rows in found if mark in rows[0]) for name, mark in marks.items()}


def test_every_chart_has_the_right_rows(day, charts):
    _, made = day
    counted = {side: DECLARED.counted(own, side) for side, own in made.items()}
    [(product, _)] = Counter(each[1] for each in counted["demand"]).most_common(1)
    demand = Counter(minute + 1 for minute, own, *_ in counted["demand"] if own == product)
    supply = Counter(minute + 1 for minute, *_ in counted["supply"])
    for name, expected in {"total_demand": demand, "total_supply": supply}.items():
        found = {row["window_end"] // 60_000: row[name] for row in charts["totals"] if row[name]}
        assert found == expected

    recent = [ride for ride in made["demand"] if ride.event_time >= at("23:52")]
    newest = {
        h3.int_to_str(cell): row["ring3_8min"]
        for (minute, own, cell), row in DECLARED.features(recent).items()
        if (minute, own) == (oracle.minute_of(END), product)
    }
    assert {row["hex_id"]: row["total_demand"] for row in charts["map"]} == pytest.approx(newest)
    drawn = charts["map"][0]
    lng, lat = json.loads(drawn["outline"])[0]
    assert pytest.approx((lat, lng)) in h3.cell_to_boundary(h3.str_to_int(drawn["hex_id"]))
    assert [row["demand"] for row in charts["spots"]] == pytest.approx(
        [newest[row["hex_id"]] for row in charts["spots"]]
    )
    ends = {row["side"]: row["complete_through"] / 1000 for row in charts["health"]}
    assert ends == dict.fromkeys(made, END.timestamp())


def test_no_chart_reads_more_than_the_last_hour_of_features(day, charts):
    lake, _ = day
    read = rows_read(lake, "features", f"user = 'bi' and query like '%FROM lake.{lake.schema}.%'")
    assert len(read) >= len(charts)
    hour = "select count(*) from features where window_end >= timestamp '2024-03-01 23:00 UTC'"
    assert 0 < max(read) <= lake.scalar(hour) < lake.scalar("select count(*) from features") / 10


def test_the_totals_read_no_counts_of_an_earlier_month(lake):
    use_area(lake)
    for start in (at("10:00") - timedelta(days=40), at("10:00")):
        lake.run("load", lake.write("events.csv", traffic(1, start, 5, 9)), "--side", "demand")
    lake.run("dbt", "run", "--select", "+recent_totals")
    totals = f"select sum(demand) from {lake.schema}.recent_totals"
    march = "window_end >= timestamp '2024-03-01 00:00 UTC'"
    assert lake.scalar(totals) == lake.scalar(f'select sum("count") from counts where {march}')
    [read] = rows_read(lake, "packed_counts", f"query = '{totals}'")
    assert 0 < read <= lake.scalar(f"select count(*) from packed_counts where {march}")


def rows_read(lake, table, condition):
    """By each finished query that meets the condition."""
    queries = lake.query(
        f"select query_id from system.runtime.queries where state = 'FINISHED' and {condition}"
    )
    trino = f"http://127.0.0.1:{lake.port('trino')}/v1/query"
    read = []
    for (query,) in queries:
        info = httpx.get(f"{trino}/{query}", headers={"X-Trino-User": "test"}, trust_env=False)
        scans = set(scans_of(table, info.json()["outputStage"]))
        operators = info.json()["queryStats"]["operatorSummaries"]
        read.append(
            sum(o["physicalInputPositions"] for o in operators if o.get("sourceId") in scans)
        )
    return read


def scans_of(table, stage):
    for node, scanned in stage["tables"].items():
        if scanned["tableName"].endswith(f".{table}"):
            yield node
    for inner in stage["subStages"]:
        yield from scans_of(table, inner)


def test_the_file_for_another_superset_is_what_ours_imported(day, charts):
    lake, _ = day
    lake.run("dashboard", "--out", "mine.zip")
    imported = lake.home / "superset" / lake.schema / "imported.zip"
    assert (lake.folder / "mine.zip").read_bytes() == imported.read_bytes()
    with zipfile.ZipFile(imported) as archive:
        assert sum("/charts/" in name for name in archive.namelist()) == len(charts)
