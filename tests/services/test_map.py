"""The map, from a file and from `hexlake serve`, in a real browser."""

import re
from urllib.parse import urlencode

import h3.api.basic_int as h3
import pytest
from playwright.sync_api import expect

from support import oracle
from support.browser import (
    browser,
    choose,
    colour_at_centre,
    facts,
    legend_at_centre,
    opened_map,
    settled,
)
from support.declared import EXAMPLE, Declaration, Ride, rides, write_rides
from support.oracle import at
from support.serving import http_server

PRODUCT = "</script><script>document.title='run'</script><b>{{data}}${side}"
DECLARED = Declaration([0, 1, 2], [1, 4], EXAMPLE.measures, EXAMPLE.sides)

# The outline of the first crosses the antimeridian. The others are 5 km west and east of it.
BUSY, LONELY, SERVED = (h3.latlng_to_cell(-16.8, lng, 8) for lng in (180, 179.95, -179.95))


def ride(clock, cell, product="any", fare=""):
    return Ride(at(clock), *h3.cell_to_latlng(cell), None, product, fare)


RIDES = {
    "demand": [
        *(ride(f"10:0{minute}", BUSY, PRODUCT) for minute in (0, 3, 3, *[1] * 38)),
        *(ride("10:01", BUSY, PRODUCT, fare) for fare in ("-3", "-4.5")),
        *(ride("10:01", cell, PRODUCT) for cell in (LONELY, *[SERVED] * 9)),
    ],
    "supply": [ride("10:01", cell) for cell in [BUSY] * 25 + [SERVED] * 12],
}


@pytest.fixture(scope="module")
def chromium():
    with browser() as launched:
        yield launched


@pytest.fixture(scope="module")
def mapped(chromium, new_lake):
    """Supply has one minute, which is made stale."""
    lake = new_lake()
    DECLARED.write(lake)
    for side, own in RIDES.items():
        lake.run("load", write_rides(lake, f"{side}.csv", own), "--side", side)
    lake.query(
        "insert into window_log (side, window_end, revision, writer, digest, service_area) "
        "values ('supply', timestamp '2024-03-01 10:02 UTC', 99, 'batch', 1, '')"
    )
    assert "To stay small" not in lake.run("map", "--bbox=179,-17,-179,-16").stderr
    return lake


@pytest.fixture(scope="module")
def server(mapped):
    with http_server(mapped) as http:
        yield http


@pytest.fixture(params=["file", "live"])
def address(request, mapped, server):
    return (
        (mapped.folder / "map.html").as_uri() if request.param == "file" else str(server.base_url)
    )


def view(address, over=BUSY, zoom=12, **chosen):
    defaults = {"ring": 0, "window": 1, "minute": "2024-03-01T10:02"}
    place = "{},{},{}".format(*h3.cell_to_latlng(over), zoom)
    return f"{address}#{urlencode({**defaults, 'at': place, **chosen})}"


def test_a_cell_on_the_antimeridian_with_a_hostile_name(chromium, address):
    with opened_map(chromium, view(address)) as page:
        expect(page.locator("#product option")).to_have_text([PRODUCT])
        assert settled(page).title() == "Hexlake"
        page.hover("#map")
        expect(page.locator(".leaflet-tooltip")).to_contain_text("demand: 40")
        page.click("#map")
        assert facts(page) == {
            "cell": str(BUSY),
            "centre": "{:.5f}, {:.5f}".format(*h3.cell_to_latlng(BUSY)),
            "demand": "40",
            "supply": "25 (stale)",
            "cancellations": "not known",
            "ratio": "1.6 (stale)",
        }
        assert page.text_content("#marks") == "supply stale"
        assert page.get_attribute("#history [data-side=demand]", "d").count("h0") == 4
        page.click("#copy")
        assert page.evaluate("navigator.clipboard.readText()") == h3.int_to_str(BUSY)

        choose(page, value="Mean of fare")
        assert (facts(page)["demand"], colour_at_centre(page)[3]) == ("-3.75", 255)
        choose(page, value="Mean of paid_by_card")
        assert (facts(page)["demand"], colour_at_centre(page)[3]) == ("none", 0)

        choose(page, value="Count", show="Demand ÷ supply", ring="2", window="4 min")
        page.locator("#time").fill("3")
        row = DECLARED.row_of(
            RIDES["demand"], "demand", oracle.minute_of(at("10:04")), PRODUCT, BUSY
        )
        assert float(facts(page)["demand"]) == pytest.approx(row["ring2_4min"], rel=1e-5)
        assert (page.text_content("#marks"), colour_at_centre(page)[3]) == ("supply not known", 0)


def test_the_address_keeps_the_view(chromium, address):
    def seen(page):
        settled(page)
        pickers = [page.input_value(f"#{name}") for name in ("show", "value", "ring", "window")]
        place = [round(float(number), 2) for number in page.url.partition("&at=")[2].split(",")]
        return facts(page), pickers, page.text_content("#clock"), place

    with opened_map(chromium, address) as page:
        choose(page, show="Demand \N{MINUS SIGN} supply", ring="1", window="1 min")
        page.locator("#time").fill("1")
        settled(page).click("#ranking li:nth-child(2) button")
        chosen = seen(page)
        page.reload()
        assert seen(page) == chosen
    assert chosen[1:3] == (["demand-less-supply", "Count", "1", "1"], "2024-03-01 10:02 UTC")

    with opened_map(chromium, f"{address}#ring=7&minute=soon&cell=8fffffffffffffe&at=a,b") as page:
        expect(page.locator("#clock")).to_have_text("2024-03-01 10:04 UTC")
        assert (settled(page).input_value("#ring"), page.is_hidden("#details")) == ("2", True)


def test_where_supply_falls_shortest(chromium, address):
    with opened_map(chromium, view(address, show="demand-over-supply")) as page:
        expect(page.locator("#ranking b")).to_have_text(["15", "1"])
        assert legend_at_centre(page) == "1.25 or more"
        page.goto(view(address, LONELY, show="demand-over-supply"))
        assert legend_at_centre(page) == "little of either"


def test_the_keyboard_reaches_a_cell_and_nothing_is_no_cell(chromium, address):
    with opened_map(chromium, view(address)) as page:
        settled(page).focus("#base")
        page.keyboard.press("Tab")
        assert page.evaluate("getComputedStyle(document.activeElement, '::after').content") == '"+"'
        page.keyboard.press("Enter")
        expect(page.locator("#details")).to_be_focused()
        assert facts(page)["cell"] == str(BUSY)
        page.keyboard.press("Escape")
        expect(page.locator("#details")).to_be_hidden()
        expect(page.locator("#map")).to_be_focused()

        page.focus("#ranking button")
        page.keyboard.press("Tab")
        expect(page.locator(":focus")).to_have_css("outline-width", "3px")
        page.keyboard.press("Enter")
        assert facts(page)["cell"] == str(SERVED)
        page.click("#map", position={"x": 490, "y": 30})
        expect(page.locator("#details")).to_be_hidden()


@pytest.mark.parametrize("size", [(375, 560), (844, 340)])
def test_nothing_covers_the_details_on_a_small_screen(chromium, address, size):
    with opened_map(chromium, view(address), size) as page:
        settled(page).click("#map")
        assert facts(page)["demand"] == "40"
        hidden = page.locator("#details :is(h2, dd, button), #play").evaluate_all(
            """(parts) => parts.filter((part) => {
                const { x, y, width, height } = part.getBoundingClientRect();
                return document.elementFromPoint(x + width / 2, y + height / 2) !== part;
            }).map((part) => part.textContent)"""
        )
        assert hidden == []


def test_dragging_the_slider_pauses(chromium, address):
    with opened_map(chromium, view(address)) as page:
        settled(page).click("#play")
        expect(page.locator("#clock")).not_to_contain_text("10:02")
        page.click("#time", position={"x": 2, "y": 8})
        expect(page.locator("#play")).to_have_text("Play")
        assert settled(page).text_content("#clock") == "2024-03-01 10:01 UTC"


def test_the_live_map_loads_what_is_on_screen(chromium, server):
    address = str(server.base_url)
    with opened_map(chromium, view(address, zoom=15)) as page:
        expect(page.locator("#feed")).to_contain_text("demand is stale: its newest minute ended at")
        with page.expect_response("**/map/frame") as answered:
            page.reload()
        assert answered.value.json()["hexagons"] == [h3.int_to_str(BUSY)]

        page.goto(view(address, zoom=6))
        expect(page.locator("#note")).to_contain_text("hexagons of resolution")
        resolution = int(re.search(r"resolution (\d)", page.text_content("#note"))[1])
        settled(page).click("#ranking button")
        parent = h3.cell_to_parent(BUSY, resolution)
        cells = [h3.latlng_to_cell(r.lat, r.lng, 8) for r in RIDES["demand"] if r[0] == at("10:01")]
        inside = sum(h3.cell_to_parent(cell, resolution) == parent for cell in cells)
        assert facts(page)["cell"] == str(parent)
        mean = inside / h3.cell_to_children_size(parent, 8)
        assert float(facts(page)["demand"]) == pytest.approx(mean, rel=1e-5)


@pytest.mark.parametrize(
    ("change", "code", "cause"),
    [
        ({"name": "1 FROM events --"}, 400, "no such feature"),
        ({"hexagon": "8fffffffffffffe"}, 400, "no hexagon"),
        ({"minutes": [2**40]}, 422, "minutes.0"),
        ({"minutes": list(range(1, 99))}, 422, "at most 60"),
        ({"name": "a" * 2_000_000}, 413, "up to"),
    ],
)
def test_a_wrong_question(server, change, code, cause):
    asked = {"name": "ring0_1min", "products": {}, "hexagon": f"{BUSY:x}", "minutes": [1]}
    answer = server.post("/map/history", json=asked | change)
    assert (answer.status_code, cause in answer.json()["error"]) == (code, True)


def test_the_page_asks_for_the_token_and_misses_its_server(chromium, mapped):
    token = "a-token-of-some-length"
    serving = http_server(mapped, HEXLAKE_SERVE_TOKEN=token)
    with serving as http, opened_map(chromium, str(http.base_url)) as page:
        assert http.post("/map/news", json={}).status_code == 401
        page.fill("#token", token)
        page.keyboard.press("Enter")
        expect(page.locator("#clock")).to_contain_text("10:04")
        assert token not in page.url
        settled(page).context.set_offline(True)
        expect(page.locator("#feed")).to_contain_text("unreachable")
        page.context.set_offline(False)
        expect(page.locator("#feed")).to_contain_text("stale")


def test_a_file_with_too_many_rows_has_every_minute_from_the_counts(chromium, lake):
    declared = Declaration([0, 3, 25], [2, 60], {"fare": {"field": "fare_amount"}})
    pentagon = h3.get_pentagons(8)[3]
    made = rides(1, at("10:00"), 150, 150, h3.cell_to_latlng(pentagon), spread=0.03)
    declared.write(lake)
    lake.run("load", write_rides(lake, "rides.csv", made), "--side", "demand", "--counts-only")
    assert "To stay small" not in lake.run("map", "--from", "2024-03-01 10:20").stderr

    address = (lake.folder / "map.html").as_uri()
    with opened_map(chromium, address) as page:
        for cell, clock in [(pentagon, "10:21"), (min(h3.grid_disk(pentagon, 2)), "11:47")]:
            row = declared.row_of(made, "demand", oracle.minute_of(at(clock)), "van", cell)
            for value, name in {
                "Count": "",
                "Sum of fare": "fare_sum_",
                "Mean of fare": "fare_mean_",
            }.items():
                for ring in (3, 25):
                    chosen = {"minute": f"2024-03-01T{clock}", "cell": f"{cell:x}", "value": value}
                    page.goto(view(address, cell, product="van", ring=ring, window=60, **chosen))
                    shown = float(facts(page)["demand"].replace(",", ""))
                    assert shown == pytest.approx(row[f"{name}ring{ring}_60min"], rel=1e-5)
        assert page.evaluate("'counted' in JSON.parse(document.getElementById('data').text)")

    chosen = {"minute": "2024-03-01T11:47", "cell": f"{cell:x}", "product": "van", "window": 60}
    with (
        http_server(lake) as http,
        opened_map(chromium, view(str(http.base_url), cell, ring=3, **chosen)) as page,
    ):
        assert float(facts(page)["demand"]) == pytest.approx(row["ring3_60min"], rel=1e-5)


def test_nothing_to_show_is_an_error(mapped):
    assert "No minute between" in mapped.run("map", "--from", "2025-01-01", status=1).stderr
    assert "No cell in --bbox" in mapped.run("map", "--bbox", "1,1,2,2", status=1).stderr
