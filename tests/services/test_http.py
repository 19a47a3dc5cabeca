"""`hexlake serve`, and the client under it, on a published minute."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import h3.api.basic_int as h3
import numpy as np
import psutil
import psycopg
import pytest
from prometheus_client.parser import text_string_to_metric_families

from hexlake.online import Client, OnlineStoreError
from support import oracle
from support.city import traffic, use_area
from support.lake import wait_for
from support.oracle import FEATURES, at
from support.serving import AREA, CENTRE, address, http_server, in_store

EVENTS = traffic(1, at("10:00"), 5, 60)
HERE = {"lat": 48.85, "lng": 2.35, "product": "economy"}
TOKEN = "0123456789abcdef"


@pytest.fixture(scope="module")
def published(new_lake):
    lake = new_lake()
    use_area(lake)
    lake.env |= {"HEXLAKE_TIME_TO_LIVE": "100y", "HEXLAKE_SILENT_MINUTES": "32"}
    lake.run("load", lake.write("events.csv", EVENTS), "--side", "demand")
    lake.run("publish", "start")
    lake.run("publish", "stop")
    return lake


@pytest.fixture(scope="module")
def http(published):
    with http_server(published) as http:
        yield http


def post(http, requests):
    return http.post("/v1/features", content=json.dumps({"requests": requests}))


def test_answers_equal_brute_force_in_the_order_of_the_requests(published, http):
    newest = published.scalar("select max(window_end) from coverage")
    expected = oracle.features(EVENTS, area=set(AREA))
    asked = [(cell, product) for cell in AREA[::-1][:400] for product in ("van", "economy")]
    results = post(http, [{"cell": f"{c:x}", "product": p} for c, p in asked]).json()["results"]
    assert [(int(each["cell"], 16), each["product"]) for each in results] == asked
    sides = [each["sides"]["demand"] for each in results]
    assert {(side["status"], side["window_end"], side["late_share"]) for side in sides} == {
        ("ok", f"{newest:%Y-%m-%dT%H:%M:%SZ}", 0)
    }
    wanted = [expected.get((oracle.minute_of(newest), p, c), np.zeros(54)) for c, p in asked]
    assert np.any(wanted)
    np.testing.assert_allclose([[s["values"][n] for n in FEATURES] for s in sides], wanted, 1e-6)

    one = http.get("/v1/features", params=HERE).json()
    assert one == http.get("/v1/features", params={"cell": CENTRE, "product": "economy"}).json()
    assert one == post(http, [HERE]).json()["results"][0]
    assert one["cell"] == h3.int_to_str(CENTRE)
    nothing = {"status": "unknown", "window_end": None, "late_share": None, "values": None}
    assert one["sides"]["supply"] == nothing
    odd = http.get("/v1/features", params=HERE | {"product": "'; --\0<b>"}).json()
    assert (odd["product"], odd["sides"]["demand"]["values"]) == ("'; --\0<b>", None)
    assert post(http, []).json() == {"results": []}
    ignored = http.post("/v1/features?product=van", json={"requests": [HERE]})
    assert (ignored.status_code, "takes no parameters" in ignored.text) == (422, True)


@pytest.mark.parametrize(
    ("query", "code", "cause"),
    [
        ("", 422, "Give either lat and lng, or cell"),
        ("lat=1&lng=2&cell=891f1d4d653ffff", 422, "Give either lat and lng, or cell"),
        ("lat=91&lng=2", 422, "lat: Input should be less than or equal to 90"),
        ("lat=nan&lng=2", 422, "lat: Input should be a finite number"),
        ("lat=1&lon=2", 422, "lon: Unknown name. The names are lat, lng, cell, product"),
        ("lat=1&lng=2&lat=3", 422, "Give each parameter once"),
        ("cell=soon", 400, "'soon' is no H3 cell"),
        ("cell=881f1d4d65fffff", 400, "has resolution 8, but the features have 9"),
    ],
)
def test_a_bad_query_gets_its_cause(http, query, code, cause):
    response = http.get(f"/v1/features?{query}")
    assert response.status_code == code
    assert cause in response.json()["error"]


BAD_BODIES = {
    "cut off": ('{"requests": [', 400, "Invalid JSON"),
    "no text": (b"\xff\xfe", 400, "Invalid JSON"),
    "nested": ("[" * 100_000, 400, "recursion limit"),
    "misspelt": ('{"request": []}', 422, "request"),
    "second": ('{"requests": [{"cell": "8"}, {"lat": true, "lng": 1}]}', 422, "requests.1.lat"),
    "many": (json.dumps({"requests": [HERE] * 1001}), 413, "up to 1,000 places"),
    "large": (" " * (2**20 + 1), 413, "up to 1,048,576 bytes"),
    "chunked": ([b" " * 2**16] * 17, 413, "up to 1,048,576 bytes"),
}


@pytest.mark.parametrize("name", BAD_BODIES)
def test_a_bad_body_gets_its_cause(http, name):
    body, code, cause = BAD_BODIES[name]
    response = http.post("/v1/features", content=body)
    assert response.status_code == code
    assert cause in response.json()["error"]


def test_a_head_without_end_is_cut_off(http):
    with socket.create_connection((http.base_url.host, http.base_url.port)) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nx: " + b"y" * 20_000)
        assert connection.recv(100).startswith(b"HTTP/1.1 4")


def test_health_metrics_and_the_specification(published, http):
    assert post(http, [HERE] * 1000).status_code == 200
    health = http.get("/health").json()
    assert (health["is_fresh"], list(health["sides"])) == (True, ["demand"])
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(http.get("/metrics").text)
        for sample in family.samples
    }
    assert samples["hexlake_lookups_total", "demand", "ok"] >= 1000
    assert samples["hexlake_http_request_seconds_count", "200", "/health"] >= 1
    assert samples["hexlake_served_minute_age_seconds", "demand"] > 86_400
    specification = http.get("/openapi.json").json()
    assert set(specification["paths"]["/v1/features"]) == {"get", "post"}
    assert specification["components"]["securitySchemes"]["token"]["scheme"] == "bearer"

    in_store(published, "update publisher set ttl_seconds = ttl_seconds - 3150000000")
    try:
        response = http.get("/health")
    finally:
        in_store(published, "update publisher set ttl_seconds = ttl_seconds + 3150000000")
    assert (response.status_code, response.json()["sides"]["demand"]["status"]) == (503, "expired")


def test_only_the_token_or_a_loopback_name_gives_access(published, http):
    assert http.get("/metrics", headers={"host": "example.com"}).status_code == 403
    with http_server(published, HEXLAKE_SERVE_TOKEN=TOKEN) as guarded:
        codes = [
            guarded.get("/v1/features", params=HERE, headers={"authorization": given}).status_code
            for given in ("", f"Bearer {TOKEN}0", f"Basic {TOKEN}", f"bearer {TOKEN}")
        ]
        assert codes == [401, 401, 401, 200]
        assert [guarded.get(path).status_code for path in ("/metrics", "/health")] == [401, 200]
    taken = published.run("serve", "--port", http.base_url.port, status=1)
    assert "Address already in use" in taken.stderr


def test_it_starts_before_anything_is_published(published):
    with http_server(published, "--schema", "not_yet") as early:
        for response in (early.get("/v1/features", params=HERE), early.get("/health")):
            assert response.status_code == 503
            assert "hexlake publish start" in response.json()["error"]
        assert "hexlake_online_store_up 0" in early.get("/metrics").text


@contextmanager
def store_paused(lake):
    server = psutil.Process(json.loads((lake.home / "run/online.json").read_text())["pid"])
    server.suspend()
    paused = [server]
    try:
        for child in server.children():
            child.suspend()
            paused.append(child)
        yield
    finally:
        for process in paused:
            process.resume()


def test_a_request_during_the_first_publish_start_does_no_lasting_harm(published):
    with http_server(published) as early:
        in_store(published, "update publisher set resolution = null")
        try:
            assert early.get("/v1/features", params=HERE).status_code == 503
        finally:
            in_store(published, "update publisher set resolution = 9")
        assert early.get("/v1/features", params=HERE).json()["sides"]["demand"]["status"] == "ok"


def test_a_store_that_hangs_gives_errors_and_then_answers_again(published, http):
    with Client(address(published), published.schema, timeout=2) as client:
        before = client.lookup(CENTRE, "economy")
        with store_paused(published):
            for _ in ("on its connection", "on a new one"):
                with pytest.raises(OnlineStoreError, match=r"did not answer in time|timeout"):
                    client.lookup(CENTRE, "economy")
            assert http.get("/v1/features", params=HERE).status_code == 503
        assert client.lookup(CENTRE, "economy") == before
    assert http.get("/v1/features", params=HERE).status_code == 200


def test_threads_share_a_bounded_pool_that_outlives_its_connections(published):
    named = f"{address(published)}?application_name=pooled"
    ours = "from pg_stat_activity where application_name = 'pooled'"
    with Client(named, published.schema, connections=3) as client, ThreadPoolExecutor(12) as pool:
        expected = client.lookup_many(AREA[:60], "van")
        with psycopg.connect(address(published, "publisher")) as blocker:
            blocker.execute(f"lock {published.schema}.served")
            answers = pool.map(lambda cell: client.lookup(cell, "van"), AREA[:60])
            waiting = f"select count(*) {ours} and wait_event_type = 'Lock'"
            wait_for(lambda: in_store(published, waiting) == [(3,)])
        assert list(answers) == expected
        assert (
            in_store(published, f"select pg_terminate_backend(pid, 5000) {ours}") == [(True,)] * 3
        )
        assert list(pool.map(lambda cell: client.lookup(cell, "van"), AREA[:60])) == expected
