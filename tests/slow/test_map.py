"""The map, in a real browser that has no network."""

import os
import shutil
from contextlib import contextmanager

import h3.api.basic_int as h3
import pytest
from playwright.sync_api import expect, sync_playwright

from support import oracle
from support.city import square, use_area
from support.declared import EXAMPLE, Ride, write_rides
from support.oracle import Event, at

pytestmark = pytest.mark.slow

PRODUCT = "</script><script>document.title='run'</script><b>{{data}}"

# One cell, whose outline crosses the antimeridian.
CELL = h3.latlng_to_cell(-16.8, 180, 9)
PLACE = h3.cell_to_latlng(CELL)
AREA = {
    "type": "MultiPolygon",
    "coordinates": [square(-16.8, lng, 0.008)["coordinates"] for lng in (179.992, -179.992)],
}
DEMAND = [Event(at(f"10:0{n}"), *PLACE, None, PRODUCT) for n in (0, 1, 1, 1, 3, 3)]
SUPPLY = [Event(at("10:01"), *PLACE), Event(at("10:01"), *PLACE)]


@pytest.fixture(scope="module")
def mapped(new_lake):
    lake = new_lake()
    use_area(lake, AREA)
    lake.run("load", lake.write("demand.csv", DEMAND), "--side", "demand")
    lake.run("load", lake.write("supply.csv", SUPPLY), "--side", "supply")
    return lake


@contextmanager
def opened(path):
    chromium = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    )
    if chromium is None:
        pytest.skip("there is no chromium on the PATH, and CHROMIUM names none")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_context(offline=True).new_page()
        problems = []
        page.on("pageerror", problems.append)
        page.on(
            "request",
            lambda r: r.url.startswith(("file:", "blob:", "data:")) or problems.append(r.url),
        )
        page.goto(path.as_uri())
        page.wait_for_selector("body[aria-busy=false]")
        yield page
        assert problems == []


def colour_at_centre(page):
    return page.evaluate(
        """() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => {
            const canvas = document.querySelector("canvas");
            const [x, y] = [canvas.width / 2, canvas.height / 2];
            const pixel = canvas.getContext("2d").getImageData(x, y, 1, 1);
            done([...pixel.data]);
        })))"""
    )


def test_a_cell_on_the_antimeridian_with_a_hostile_name(mapped):
    west, east = ((PLACE[1] + side + 180) % 360 - 180 for side in (-0.005, 0.005))
    box = f"--bbox={west},{PLACE[0] - 0.005},{east},{PLACE[0] + 0.005}"
    assert "To stay small" not in mapped.run("map", box).stderr

    with opened(mapped.folder / "map.html") as page:
        expect(page.locator("#product option")).to_have_text([PRODUCT])
        assert page.title() == "Hexlake"
        page.select_option("#ring", label="0")
        page.select_option("#window", label="1 min")
        page.locator("#time").fill("1")
        page.click("#map")
        expect(page.locator("#hexagon")).to_have_text(h3.int_to_str(CELL))
        expect(page.locator("dd")).to_have_text([str(CELL), "3", "2", "1.5"])
        assert page.get_attribute("#history .demand", "d").count("h0") == 4

        page.select_option("#measure", "ratio")
        swatch = page.locator("#legend div", has_text="1.25 or more").locator("i")
        expect(swatch).to_have_css(
            "background-color", "rgb({}, {}, {})".format(*colour_at_centre(page))
        )

        page.locator("#time").fill("3")
        expect(page.locator("#clock")).to_have_text("2024-03-01 10:04 UTC, supply not known")
        assert colour_at_centre(page)[3] == 0
        page.select_option("#ring", label="2")
        page.select_option("#window", label="4 min")
        value = oracle.features(DEMAND, area={CELL})[oracle.minute_of(at("10:04")), PRODUCT, CELL]
        shown = f"{value[oracle.FEATURES.index('ring2_4min')]:.6g}"
        expect(page.locator("dd")).to_have_text([str(CELL), shown, "not known", "not known"])

        page.click("#play")
        expect(page.locator("#clock")).to_contain_text("10:0")
        page.wait_for_function("() => document.getElementById('time').value !== '3'")


def test_declared_sides_and_measures(lake):
    EXAMPLE.write(lake)
    cell = h3.latlng_to_cell(48.85, 2.35, 8)
    ride = Ride(at("10:00"), *h3.cell_to_latlng(cell))
    fares = [ride._replace(fare_amount=fare) for fare in ("-3", "-4.5", "")]
    lake.run("load", write_rides(lake, "demand.csv", fares), "--side", "demand")
    lake.run("load", write_rides(lake, "cancelled.csv", [ride]), "--side", "cancellations")
    lake.run("map")

    with opened(lake.folder / "map.html") as page:
        page.select_option("#ring", label="0")
        page.select_option("#measure", "cancellations")
        page.click("#map")
        expect(page.locator("dt")).to_have_text(
            ["cell", "demand", "supply", "cancellations", "ratio"]
        )
        expect(page.locator("dd")).to_have_text([str(cell), "0.6", "not known", "0.2", "not known"])
        page.select_option("#measure", "demand")
        page.select_option("#statistic", label="Mean of fare")
        expect(page.locator("dd")).to_have_text([str(cell), "-3.75", *["not known"] * 3])
        assert colour_at_centre(page)[3] == 255
        page.select_option("#statistic", label="Mean of paid_by_card")
        expect(page.locator("dd")).to_have_text([str(cell), "none", *["not known"] * 3])
        assert colour_at_centre(page)[3] == 0


def test_nothing_to_show_is_an_error(mapped):
    assert "No minute between" in mapped.run("map", "--from", "2025-01-01", status=1).stderr
    assert "No cell in --bbox" in mapped.run("map", "--bbox", "1,1,2,2", status=1).stderr
