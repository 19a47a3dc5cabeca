"""The cache plugin, in the shared stack's one Trino node."""

import base64
import json
import shutil

import httpx
import pytest

from support.cache import figures, past_memory, set_filter, sources
from support.city import traffic
from support.oracle import at


@pytest.fixture
def lake(lake):
    """Days 1 to 4 of a table, whose newest day was written first."""
    lake.query(f"create schema {lake.schema}")
    lake.query(
        "create table trips (at timestamp(6), n bigint) with (partitioning = array['day(at)'])"
    )
    for day in (4, 1, 2, 3):
        add_day(lake, day)
    set_filter(lake, trips=2)
    lake.run("cache", "status")
    return lake


def add_day(lake, day):
    lake.query(
        f"insert into trips select timestamp '2024-03-0{day} 12:00', n "
        "from unnest(sequence(1, 1000)) as t (n)"
    )


def read_day(lake, day):
    sql = f"select sum(n) from trips where date(at) = date '2024-03-0{day}'"
    rows, used = sources(lake, "trips", past_memory(sql))
    assert rows == [(500_500,)]
    return used["trino"]


def test_the_newest_partitions_are_cached_and_roll_forward(lake):
    assert [read_day(lake, day) for day in (1, 2, 3, 4, 3, 4)] == [
        *({"bypass"}, {"bypass"}, {"storage"}, {"storage"}, {"cache"}, {"cache"})
    ]
    add_day(lake, 5)
    assert [read_day(lake, day) for day in (3, 4, 5)] == [{"bypass"}, {"cache"}, {"storage"}]

    path = set_filter(lake, trips=None)
    assert read_day(lake, 1) == {"storage"}
    path.write_text('{"databases": [')
    assert read_day(lake, 1) == {"cache"}
    assert "cache-filter.json is broken" in lake.run("cache", "status", status=1).stdout
    set_filter(lake, other=None)
    assert read_day(lake, 1) == {"bypass"}

    name = f"hexlake.cache:type=Table,catalog=lake,schema={lake.schema},table=trips"
    url = f"http://127.0.0.1:{lake.port('trino')}/v1/jmx/mbean/{name}/BytesFromCache"
    bean = httpx.get(url, headers={"X-Trino-User": "test"}, trust_env=False)
    assert bean.json() == figures(lake, "trips")["trino"][0] > 0


def test_queries_share_their_logins_to_the_catalog_and_see_a_table_made_anew(lake):
    logins = "select sessions from pg_stat_database where datname = 'hexlake'"
    before = lake.ask_catalog(logins)
    assert {lake.scalar("select count(*) from trips") for _ in range(20)} == {4000}
    assert lake.ask_catalog(logins) - before < 10
    lake.query("drop table trips")
    lake.query("create table trips as select 'new' as word")
    assert lake.query("select * from trips") == [("new",)]


def test_the_listings_of_a_table_follow_each_commit(lake):
    def listed():
        sums = 'select count(*), sum(record_count) from "trips${}" where record_count > 0'
        return [lake.query(sums.format(each))[0] for each in ("files", "partitions", "files")]

    assert listed() == [(4, 4000)] * 3
    add_day(lake, 4)
    assert listed() == [(5, 5000), (4, 5000), (5, 5000)]
    assert lake.scalar('select count(*) from "trips$partitions" where record_count > 1000') == 1
    lake.query("alter table trips add column fare real")
    assert lake.query('select distinct data.fare.max from "trips$partitions"') == [(None,)]


def test_rows_of_small_files_come_from_memory_and_follow_each_change(lake):
    set_filter(lake, trips=None)
    total = "select sum(n) from trips"
    assert sources(lake, "trips", total) == ([(2_002_000,)], {"trino": {"storage"}})
    shutil.rmtree(lake.home / "cache/trino")
    assert sources(lake, "trips", total) == ([(2_002_000,)], {"trino": {"cache"}})

    joined = f"{total} where n in (select n + 1 from trips where n between {{0}} and {{0}})"
    assert [lake.scalar(joined.format(n)) for n in (1, 500, 5000)] == [8, 2004, None]
    assert [lake.scalar(f"{total} where n > {n}") for n in (5000, 999)] == [None, 4000]
    lake.query("delete from trips where n > 2")
    assert lake.scalar(total) == 12
    lake.query("alter table trips execute optimize")
    assert lake.scalar(total) == 12
    lake.query("alter table trips drop column n")
    lake.query("alter table trips add column n bigint")
    assert lake.scalar(total) is None


def test_an_empty_table_is_not_scanned_until_it_has_rows(lake):
    lake.query("create table tolls (n bigint)")
    sql = "select count(*) from trips join tolls on trips.n = tolls.n where tolls.n > 0"
    assert ("tolls$data" in lake.scalar(f"explain {sql}"), lake.scalar(sql)) == (False, 0)
    lake.query("delete from tolls where n > 0")
    lake.query(
        "merge into tolls using (values 7) as given (n) on tolls.n = given.n and tolls.n > 0 "
        "when matched then delete when not matched then insert values (given.n)"
    )
    assert ("tolls$data" in lake.scalar(f"explain {sql}"), lake.scalar(sql)) == (True, 4)


def test_without_a_time_the_partitions_written_last_are_cached(lake):
    lake.query("create table zones (city varchar, n bigint) with (partitioning = array['city'])")
    for city in "bca":
        lake.query(f"insert into zones values ('{city}', 1), ('{city}', 2)")
    set_filter(lake, zones=2)
    sql = "select sum(n) from zones where city = '{}'"
    used = [sources(lake, "zones", sql.format(city))[1]["trino"] for city in "abc"]
    assert used == [{"storage"}, {"bypass"}, {"storage"}]


def test_a_damaged_or_missing_folder_gives_the_same_rows(lake):
    read_day(lake, 4)
    prefix = base64.urlsafe_b64encode(lake.schema.encode()).decode().rstrip("=")
    [page] = lake.home.glob(f"cache/trino/**/{prefix}.*/0")
    page.write_bytes(bytes(page.stat().st_size))
    assert [read_day(lake, 4), read_day(lake, 4)] == [{"storage"}, {"cache"}]
    shutil.rmtree(lake.home / "cache/trino")
    assert [read_day(lake, 4), read_day(lake, 4)] == [{"storage"}, {"cache"}]
    [worker] = json.loads(lake.run("cache", "status", "--json").stdout)["workers"]
    assert worker["damaged_pages"] >= 2


def test_advice_takes_a_table_that_is_read_again_and_not_one_scanned_once_or_dropped(lake):
    path = set_filter(lake)
    lake.query("create table copy as select * from trips")
    lake.query("select sum(n) from copy")
    lake.query("create table dropped as select n from unnest(sequence(1, 1000)) as t (n)")
    for _ in range(4):
        lake.query("select sum(n) from dropped")
    lake.query("drop table dropped")
    for _ in range(3):
        lake.query("select sum(n) from trips")
    tables = json.loads(lake.run("cache", "status", "--json").stdout)["tables"]
    own = {t["table_name"]: t for t in tables if t["schema_name"] == lake.schema}
    blocks = lake.scalar('select sum((file_size_in_bytes + 4095) / 4096) from "trips$files"')
    assert (own["trips"]["working_set_bytes"], own["trips"]["partitions_read"]) == (
        4096 * blocks,
        4,
    )
    possible = {name: table["possible_hit_rate"] for name, table in own.items()}
    assert possible == {"trips": 0.75, "copy": 0, "dropped": 0.75}

    path.write_text(lake.run("cache", "advise").stdout)
    advised = {each["name"]: each["tables"] for each in json.loads(path.read_text())["databases"]}
    assert [table["name"] for table in advised[lake.schema]] == ["trips"]
    assert read_day(lake, 1) == {"storage"}


@pytest.mark.slow
def test_maintain_puts_the_advice_in_force_only_while_the_setting_asks(lake):
    lake.run("load", lake.write("events.csv", traffic(1, at("10:00"), 2, 9)), "--side", "demand")
    path = set_filter(lake)
    own = path.read_text()
    assert [read_day(lake, 1), read_day(lake, 1)] == [{"bypass"}, {"bypass"}]
    lake.run("maintain", HEXLAKE_FOLLOW_CACHE_ADVICE="true")
    assert [read_day(lake, 1), read_day(lake, 1)] == [{"storage"}, {"cache"}]
    status = lake.run("cache", "status", HEXLAKE_FOLLOW_CACHE_ADVICE="true").stdout
    assert "advised-cache-filter.json" in status
    lake.run("cache", "status")
    assert (read_day(lake, 1), path.read_text()) == ({"bypass"}, own)
