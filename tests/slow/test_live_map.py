"""The live map beside a stream by the wall clock, while its feed and the lake fail."""

from datetime import UTC, datetime, timedelta

import h3.api.basic_int as h3
import pytest
from playwright.sync_api import expect

from support.browser import browser, choose, facts, opened_map, settled
from support.city import traffic
from support.oracle import Event, at
from support.serving import CENTRE, MINUTE, http_server

pytestmark = pytest.mark.slow


def test_it_follows_the_stream_and_says_what_ails_the_feed(lake, stream):
    lake.run("load", lake.write("old.csv", traffic(1, at("10:00"), 150, 90)), "--side", "demand")
    with (
        browser() as chromium,
        http_server(lake) as http,
        opened_map(chromium, str(http.base_url)) as page,
    ):
        feed, clock = page.locator("#feed"), page.locator("#clock")
        expect(feed).to_contain_text("The feed is stale")
        stream.start(clock="wall")
        soon = datetime.now(UTC) + timedelta(seconds=1)
        stream.send([Event(soon, *h3.cell_to_latlng(CENTRE), None, "bus")] * 3)
        expect(clock).to_have_text(f"{soon + MINUTE:%F %H:%M} UTC")
        choose(page, product="bus", ring="0", window="4 min")
        page.click("#ranking button")
        assert (facts(page)["cell"], facts(page)["demand"]) == (str(CENTRE), "0.75")
        expect(feed).to_contain_text("The demand feed is silent")

        page.click("#earlier")
        expect(clock).to_contain_text("2024-03-01 11:")
        page.fill("#jump", "2024-03-01T10:17")
        expect(clock).to_have_text("2024-03-01 10:17 UTC")
        settled(page).click("#follow")
        expect(clock).not_to_contain_text("2024")

        lake.kill("kafka")
        expect(feed).to_contain_text("Kafka does not answer")
        lake.kill("trino")
        expect(feed).to_contain_text("The lake cannot be read")
        stream.start(clock="wall", status=None)
        expect(feed).not_to_contain_text("The lake cannot be read")
