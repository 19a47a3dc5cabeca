"""The cache on three workers, against a catalog that has none."""

import re
import shutil
import socket

import pytest

from support import oracle
from support.cache import past_memory, set_filter, sources
from support.city import BLOCK, traffic, use_area
from support.lake import CHECKOUT, Lake
from support.oracle import at

pytestmark = pytest.mark.slow

WORKERS = {f"trino-worker-{number}" for number in (1, 2, 3)}
SUM = "select count(*), sum(n) from parts"


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    folder = tmp_path_factory.mktemp("three workers")
    lake = Lake(folder / "home", "hexlake", folder)
    set_filter(lake, features=None, parts=None)
    cached = (CHECKOUT / "catalogs/trino-catalog.properties").read_text()
    (folder / "catalogs/trino").mkdir()
    plain = re.sub(r"(?m)^cache\..*|_cached", "", cached)
    (folder / "catalogs/trino/uncached.properties").write_text(plain)
    try:
        lake.run("up", "--task-managers", "2", "--trino-workers", "3")
        lake.query("create schema hexlake")
        yield lake
    finally:
        lake.run("down")


def create_parts(lake, factor):
    """Thirty files. Returns what SUM must give."""
    lake.query("drop table if exists parts")
    lake.query(
        "create table parts with (partitioning = array['part']) as "
        f"select n % 30 as part, {factor} * n as n from unnest(sequence(1, 3000)) as t (n)"
    )
    return [(3000, factor * 4_501_500)]


def test_a_backfill_is_never_served_stale(lake):
    assert lake.flink("/overview")["taskmanagers"] == 2
    use_area(lake)
    events = traffic(1, at("10:00"), 100, 50)
    lake.run("load", lake.write("events.csv", events), "--side", "demand")
    before = lake.checksum()
    lake.query("delete from events where position = 2")
    lake.run("backfill")
    for _ in range(2):
        assert before != lake.checksum() == lake.checksum(table="uncached.hexlake.features")
    oracle.assert_same(lake.features(), oracle.features(events[1:], area=oracle.cells_in(BLOCK)))


def test_each_file_has_one_owner_and_a_recreated_table_is_read_anew(lake):
    for factor in (1, 2):
        expected = create_parts(lake, factor)
        for place in ("storage", "cache"):
            assert sources(lake, "parts", past_memory(SUM)) == (
                expected,
                dict.fromkeys(WORKERS, frozenset({place})),
            )
        assert lake.query(SUM.replace("parts", "uncached.hexlake.parts")) == expected


def test_a_worker_returns_at_another_address_to_its_keys_and_pages(lake):
    expected = create_parts(lake, 3)
    lake.query(SUM)
    port = lake.port("trino-worker-2")
    lake.kill("trino-worker-2")
    lake.wait_for_trino_nodes(3)
    rows, used = sources(lake, "parts", past_memory(SUM))
    assert (rows, used.keys()) == (expected, WORKERS - {"trino-worker-2"})
    with socket.create_server(("127.0.0.1", port)):
        lake.run("up")
    assert lake.port("trino-worker-2") != port
    lake.wait_for_trino_nodes(4)
    assert sources(lake, "parts", past_memory(SUM)) == (
        expected,
        dict.fromkeys(WORKERS, frozenset({"cache"})),
    )


def test_an_unwritable_folder_is_reported_and_fails_no_query(lake):
    expected = create_parts(lake, 4)
    folder = lake.home / "cache/trino-worker-1"
    shutil.rmtree(folder)
    folder.touch()
    lake.query(SUM)
    rows, used = sources(lake, "parts", past_memory(SUM))
    assert (rows, used["trino-worker-1"], used["trino-worker-2"]) == (
        expected,
        {"storage"},
        {"cache"},
    )
    assert (
        "On trino-worker-1, the cache cannot write" in lake.run("cache", "status", status=1).stdout
    )


def test_workers_can_be_taken_away(lake):
    expected = create_parts(lake, 5)
    lake.run("up", "--task-managers", "1", "--trino-workers", "0")
    assert len(list(lake.home.glob("run/*.json"))) == 6
    assert lake.run("sql", "--format", "csv", SUM).stdout.split()[1] == "{},{}".format(*expected[0])
