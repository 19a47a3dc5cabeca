"""The same commands on services that the launcher did not start, and that share no folder."""

import json
import shutil

import pyarrow.parquet as pq
import pytest
import requests
from pyarrow.fs import FileSelector
from trino.auth import BasicAuthentication

from support import oracle
from support.city import BLOCK, traffic, use_area
from support.cluster import OwnCluster
from support.lake import Lake, wait_for
from support.oracle import Event, at
from support.running import supervised
from support.stream import Stream

pytestmark = pytest.mark.slow

AREA = oracle.cells_in(BLOCK)
EVENTS = traffic(1, at("10:00"), 20, 150)
FLINK = ("jobmanager", "taskmanager-1", "taskmanager-2", "gateway")


@pytest.fixture(scope="module", params=["minio", "seaweedfs"])
def cluster(tmp_path_factory, request):
    cluster = OwnCluster(tmp_path_factory.mktemp("cluster"))
    try:
        getattr(cluster, f"start_{request.param}")()
        cluster.start_postgres()
        cluster.start_kafka()
        yield cluster
    finally:
        cluster.kill(*cluster.processes)


def new_project(cluster, folder, sections):
    lake = Lake(folder / "home", "own", folder)
    (folder / "password").write_text(f"{cluster.password}\n")
    shutil.copy(cluster.folder / "ca.pem", folder)
    (folder / "hexlake.toml").write_text(f"""
        [s3]
        endpoint = "{cluster.url("s3")}"
        bucket = "own-bucket"
        [kafka]
        servers = "127.0.0.1:{cluster.ports["kafka"]}"
        security_protocol = "SASL_SSL"
        user = "owner"
        password = "file:password"
        ca_file = "ca.pem"
        [trino]
        url = "https://127.0.0.1:{cluster.ports["https"]}"
        user = "owner"
        password = "file:password"
        ca_file = "ca.pem"
        {sections}""")
    lake.env |= {name: value for name, value in cluster.env.items() if name.startswith("AWS_")}
    http = requests.Session()
    http.trust_env, http.verify = False, str(folder / "ca.pem")
    lake.trino_login = {
        "port": cluster.ports["https"],
        "http_scheme": "https",
        "auth": BasicAuthentication("owner", cluster.password),
        "http_session": http,
    }
    use_area(lake)
    return lake


def load_and_compare(lake):
    lake.run("load", lake.write("events.csv", EVENTS), "--side", "supply")
    oracle.assert_same(lake.features("side = 'supply'"), oracle.features(EVENTS, area=AREA))


def replay(lake, events, *flags):
    path = lake.write("live.csv", events)
    lake.run("replay", path, "--side", "demand", "--topic", f"{lake.schema}.demand", *flags)


class TestEverythingOwn:
    @pytest.fixture(scope="class")
    @classmethod
    def lake(cls, cluster, tmp_path_factory):
        sections = f"""[catalog]
            uri = "jdbc:{cluster.database("catalog")}"
            user = "owner"
            [online]
            uri = "{cluster.database("online")}"
            user = "owner"
            password = "file:password"
            [flink]
            gateway = "{cluster.url("gateway")}"
            jobmanager = "{cluster.url("jobmanager")}"
            """
        lake = new_project(cluster, tmp_path_factory.mktemp("project"), sections)
        lake.own_ports = cluster.ports
        lake.run("bundle", "bundle")
        bundle = lake.folder / "bundle"
        cluster.psql("-d", cluster.database("catalog"), "-f", bundle / "postgres/catalog.sql")
        for name in FLINK:
            cluster.install_flink(name, bundle)
            cluster.start_flink(name)
        for number in range(3):
            cluster.start_trino(number, bundle)
        cluster.wait_for_flink(2)
        cluster.wait_for_trino(3)
        yield lake
        started = {path.stem for path in lake.home.glob("logs/*")}
        lake.run("down")
        cluster.kill(*cluster.processes.keys() - {"s3", "postgres", "kafka"})
        assert started <= {"namespaces"}

    def test_check_says_what_is_missing(self, lake, cluster):
        output = lake.run("check").stdout
        assert all(
            f"{name}: ok" in output for name in ("s3", "kafka", "online", "trino", "catalog")
        )
        assert "2 TaskManagers, all jars" in output

        cluster.install_flink("taskmanager-3", lake.folder / "bundle")
        next(cluster.folder.glob("taskmanager-3/lib/kafka-clients*")).unlink()
        shutil.rmtree(cluster.folder / "taskmanager-3/plugins/s3-fs-hadoop")
        cluster.start_flink("taskmanager-3")
        cluster.wait_for_flink(3)
        wrong = {
            f"HEXLAKE_{name}_PASSWORD": "not-this-one" for name in ("KAFKA", "TRINO", "ONLINE")
        }
        result = lake.run("check", status=1, **wrong)
        cluster.kill("taskmanager-3")
        cluster.wait_for_flink(2)
        assert "A TaskManager lacks lib/kafka-clients." in result.stdout
        assert "A TaskManager lacks access to the bucket" in result.stdout
        assert "The gateway lacks" not in result.stdout
        assert "Invalid username or password" in result.stdout
        assert "password authentication failed" in result.stdout
        assert "Invalid credentials" in result.stdout
        assert "not-this-one" not in result.stdout + result.stderr

    def test_load_dbt_and_queries(self, lake):
        load_and_compare(lake)
        lake.run("dbt", "build")
        lake.run("maintain", HEXLAKE_KEEP_SNAPSHOTS="0s")
        expected = oracle.features(EVENTS, area=AREA)
        complete = at("10:15").timestamp() / 60
        assert lake.scalar("select sum(ring0_mean) * 15 from features_15min") == pytest.approx(
            sum(row[0] for key, row in expected.items() if key[0] <= complete)
        )
        query = "select count(*) as n from features where ring0_1min > -0.5"
        count = lake.run("sql", "--engine", "flink", "--format", "csv", query)
        assert count.stdout == f"n\n{len(expected)}\n"
        workers = json.loads(lake.run("cache", "status", "--json").stdout)["workers"]
        assert len(workers) == 2
        lake.run("training-set", "events.csv", "--out", "set.parquet", "--delay", "0")
        assert pq.read_table(lake.folder / "set.parquet")["supply_ring20_32min"].null_count < 20

    def test_a_stream_survives_a_lost_task_manager_and_is_served(self, lake, cluster):
        stream = Stream(lake)
        lake.env["HEXLAKE_TIME_TO_LIVE"] = "100y"
        assert (
            "--topic own.demand" in lake.run("replay", "x.csv", "--side", "demand", status=2).stderr
        )
        stream.start("--parallelism", "2")
        replay(lake, [event for event in EVENTS if event.event_time < at("10:10")], "--keep-open")
        stream.wait_until_complete(at("10:08"))
        [job] = stream.jobs()
        vertex = lake.flink(f"/jobs/{job['jid']}")["vertices"][0]["id"]
        [busy] = {
            s["taskmanager-id"]
            for s in lake.flink(f"/jobs/{job['jid']}/vertices/{vertex}")["subtasks"]
        }
        [victim] = [
            n
            for n in FLINK[1:3]
            if f"ResourceID: {busy}" in (cluster.folder / f"{n}.log").read_text()
        ]
        cluster.kill(victim)
        wait_for(stream.restarts)
        replay(lake, [event for event in EVENTS if event.event_time >= at("10:10")])
        stream.wait_until_complete(at("11:00"))
        stream.assert_features(EVENTS)

        lake.run("stream", "stop")
        assert "Resuming from a savepoint" in stream.start().stderr
        lake.run("publish", "start")
        assert (
            "silent" in lake.run("lookup", "--lat", 48.85, "--lng", 2.35, "--product", "van").stdout
        )
        lake.run("verify", "--online")
        status = lake.status()
        assert (status["stream"]["state"], status["publisher"]["state"]) == ("running", "running")
        lake.run("publish", "stop")
        lake.run("stream", "stop")

        stored = cluster.files.get_file_info(FileSelector("own-bucket/streams", recursive=True))
        plans = [cluster.files.open_input_stream(f.path).read() for f in stored if f.is_file]
        logs = [
            path.read_bytes()
            for path in [*cluster.folder.glob("*.log"), *lake.home.glob("**/*.log")]
        ]
        assert plans
        assert not any(cluster.password.encode() in content for content in plans + logs)

    def test_run_looks_after_the_jobs_and_sees_a_stop_from_another_home(self, lake):
        elsewhere = {"HEXLAKE_HOME": str(lake.folder / "second home")}
        lake.run("publish", "start")
        with supervised(lake) as run:
            run.wait_to_say("The stream stays stopped")
            [job] = lake.running_jobs()
            lake.flink(f"/jobs/{job['jid']}?mode=cancel", "PATCH")
            run.wait_for(lambda: [j for j in lake.running_jobs() if j["jid"] != job["jid"]])
            lake.run("publish", "stop", **elsewhere)
            run.wait_to_say("The publisher stays stopped")
            assert lake.running_jobs() == []

    def test_a_writer_in_another_home_waits(self, lake):
        path = lake.write("more.csv", [Event(at("03:00"), 48.85, 2.35)])
        first = lake.start("load", path, "--side", "supply")
        wait_for(lambda: (lake.home / "writers/own.json").exists())
        second = lake.run("backfill", HEXLAKE_HOME=str(lake.folder / "second home"))
        assert "from another home" in second.stderr
        assert first.wait() == 0
        assert "supply: 0 hours recomputed" in second.stdout


def test_a_rest_catalog_with_local_flink_and_a_trino_without_the_cache(cluster, tmp_path):
    cluster.start_rest_catalog()
    sections = f"""[catalog]
        uri = "{cluster.url("rest")}"
        warehouse = "s3://own-bucket/rest"
        token = "env:TOKEN"
        """
    lake = new_project(cluster, tmp_path, sections)
    lake.env["TOKEN"] = cluster.token
    lake.schema = lake.env["HEXLAKE_SCHEMA"] = "rest"
    lake.run("bundle", "bundle", "--no-cache")
    cluster.start_trino(0, tmp_path / "bundle", works="true", CATALOG_PASSWORD=cluster.token)
    try:
        lake.run("up")
        cluster.wait_for_trino(1)
        load_and_compare(lake)
        assert "without the cache plugin" in lake.run("cache", "status", status=1).stderr
        stream = Stream(lake)
        stream.start()
        replay(lake, EVENTS)
        stream.wait_until_complete(at("11:00"))
        stream.assert_features(EVENTS)
        lake.run("stream", "stop")
        lake.run("maintain", HEXLAKE_KEEP_SNAPSHOTS="0s")
        lake.run("verify")
        check_kafkas_refusals(lake, cluster)
    finally:
        lake.run("down")


def check_kafkas_refusals(lake, cluster):
    stream = Stream(lake)
    wrong = stream.start(status=1, HEXLAKE_KAFKA_PASSWORD="not-this-one")
    assert "Invalid username or password" in wrong.stderr

    # With the right to see the topics but not to read them, only Flink is refused.
    lake.env["HEXLAKE_KAFKA_USER"] = "guest"
    assert "Topic authorization failed" in stream.start(status=1).stderr
    cluster.allow_guest("DESCRIBE", "TOPIC", "rest.")
    assert "Not authorized to access topics" in stream.start(status=1).stderr
    assert not stream.jobs()

    # The group is for display, so the stream runs without it.
    cluster.allow_guest("READ", "TOPIC", "rest.")
    stream.start()
    stream.wait_for(lambda: "hexlake.rest.demand" in "".join(lake.status()["stream"]["warnings"]))
    assert stream.restarts() == 0
