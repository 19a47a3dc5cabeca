"""`hexlake run`, with nobody to repair anything."""

import os
import subprocess
import sys
from datetime import datetime

import psutil
import pytest

from hexlake.services.home import Home
from support import history, oracle
from support.city import traffic, use_area
from support.lake import Lake, wait_for
from support.oracle import at
from support.running import Supervisor, supervised
from support.serving import CENTRE, MINUTE, this_minute
from support.stream import Stream

pytestmark = pytest.mark.slow


class Live:
    """A feed by the data clock, which a test moves on a few minutes at a time."""

    def __init__(self, lake):
        use_area(lake)
        lake.env |= {"HEXLAKE_TIME_TO_LIVE": "3h", "HEXLAKE_SILENT_MINUTES": "32"}
        self.stream, self.events, self.now = Stream(lake), [], this_minute() - 100 * MINUTE
        self.stream.start()

    def send(self):
        events = sorted(traffic(len(self.events), self.now, 3, 40))
        self.events, self.now = self.events + events, self.now + 3 * MINUTE
        self.stream.send(events, partition=0)
        self.stream.heartbeat(self.now)

    def assert_served(self, run):
        def newest():
            found = run.lookup(cell=CENTRE, product="van")["demand"]
            return (
                found["values"]
                and datetime.fromisoformat(found["window_end"]) == self.now
                and found
            )

        values = run.wait_for(newest)["values"]
        expected = history.features(self.events)[oracle.minute_of(self.now), "van", CENTRE]
        assert [values[name] for name in oracle.FEATURES] == pytest.approx(expected, rel=1e-6)

    def assert_stored(self):
        assert self.stream.stored_events() == sorted(self.events)
        self.stream.assert_features(self.events, until=self.now)


def test_it_mends_what_dies_or_hangs_and_leaves_what_was_stopped(tmp_path):
    lake = Lake(tmp_path / "home", "alone", tmp_path)
    try:
        live = Live(lake)
        live.send()
        lake.kill(*Home(lake.home).started_services())  # as a power cut would
        assert "no job is known" in lake.run("status", "--strict", status=1).stderr
        with supervised(lake, "--maintain-every", "1h") as run:
            live.assert_served(run)
            assert "Another `hexlake run`" in lake.run("run", status=1).stderr
            assert "End it first" in lake.run("down", status=1).stderr

            for process in [*lake.processes("taskmanager-1", "online"), run.server()]:
                process.suspend()
            lake.kill("jobmanager", "minio")
            live.send()
            live.assert_served(run)
            run.wait_for(lambda: run.metrics()["hexlake_starts_total", "online"] == 2)
            run.wait_for(lambda: lake.run("status", "--strict", status=None).returncode == 0)

            lake.run("stream", "stop")
            run.wait_to_say("stays stopped until `hexlake stream start")
            lake.run("status", "--strict")
            assert not live.stream.jobs()
            lake.run("stream", "start")
            live.send()
            live.assert_served(run)
            live.assert_stored()
            run.wait_for(lambda: ("hexlake_late_share", "demand") in run.metrics())
        assert Home(lake.home).started_services() == []
        assert "Resuming from a savepoint" in lake.run("stream", "start").stderr
    finally:
        lake.run("down")


def test_a_killed_run_takes_its_server_along_and_the_next_goes_on(lake):
    live = Live(lake)
    live.send()
    first = Supervisor(lake)
    live.assert_served(first)
    first.wait_to_say("Publisher running")  # an interrupted start would take its job back
    server, jobs = first.server(), {job["jid"] for job in lake.running_jobs()}
    first.process.kill()
    wait_for(lambda: not server.is_running() or server.status() == psutil.STATUS_ZOMBIE)
    with supervised(lake, "--maintain-every", "5s") as second:
        live.assert_served(second)
        second.wait_to_say("Cleanup")
        assert {job["jid"] for job in lake.running_jobs()} >= jobs
    assert "should be running, but is stopped" in lake.run("status", "--strict", status=1).stderr


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4g", "tmpfs", disk]).returncode:
        pytest.skip("mounting a small disk needs root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk, leaving):
    with (disk / "filler").open("ab") as file:
        free = os.statvfs(disk)
        os.posix_fallocate(file.fileno(), file.tell(), free.f_bavail * free.f_frsize - leaving)


def test_a_full_disk_stops_the_writers_and_loses_nothing(small_disk, tmp_path):
    lake = Lake(small_disk / "home", "tight", tmp_path)
    try:
        live = Live(lake)
        with supervised(lake) as run:
            live.send()
            live.assert_served(run)
            fill(small_disk, leaving=400_000_000)
            run.wait_to_say("The stream waits until")
            run.wait_for(lambda: not live.stream.jobs())
            old = lake.write("old.csv", traffic(1, at("10:00"), 3, 9))
            assert "MB free" in lake.run("load", old, "--side", "supply", status=1).stderr
            assert "MB free" in lake.run("status").stdout

            live.send()
            fill(small_disk, leaving=0)
            lake.kill("postgres", "kafka", "minio")
            run.wait_to_say("No space left on device")
            (small_disk / "filler").unlink()
            live.assert_served(run)
            live.assert_stored()
    finally:
        lake.run("down")


def test_each_step_of_maintain_runs_although_another_fails(lake):
    use_area(lake)
    events = traffic(1, at("10:00"), 90, 60)
    lake.run("load", lake.write("events.csv", events), "--side", "demand")
    lake.run("init", ".")
    history.write_namespaces(lake, van={"keep": {"features": "1d"}})
    (lake.folder / "sql/dbt/models/rollups/features_15min.sql").write_text("select no_such_column")
    staged = f"hexlake/staging/{lake.schema}/part-0.json.zst"
    history.bucket(lake).open_output_stream(staged).close()
    snapshots = 'select count(*) from "window_log$snapshots"'
    assert lake.scalar(snapshots) > 1

    result = lake.run("maintain", status=1, **history.NO_OLD_SNAPSHOTS)
    assert "dbt could not build the rollups" in result.stderr
    assert "in hours that are not rolled up" in result.stdout
    assert lake.scalar(snapshots) == 1
    assert not history.bucket(lake).get_file_info(staged).is_file
    oracle.assert_same(lake.features(), history.features(events))


def test_restarts_leave_no_connections_to_the_catalog(lake, stream):
    idle = "select count(*) from pg_stat_activity where state = 'idle'"
    counts = []
    for _ in range(4):
        stream.start()
        lake.run("stream", "stop")
        counts.append(lake.ask_catalog(idle))
    # Each of Flink's three pools and Trino's two may open its second connection later.
    assert counts[-1] <= counts[0] + 5


HOLDER = """
import sys
from datetime import timedelta
from hexlake.config.project import Project
from hexlake.lake.lease import lease
from hexlake.lake.schema import Schema
from hexlake.base.statements import split
from hexlake.services.stack import Stack

schema = Schema(Stack(Project.find()))
with lease(schema.storage, f"locks/{schema.name}", sys.argv[1], "a rival", timedelta(seconds=6)):
    print("held", flush=True)
    sys.stdin.readline()
    schema.trino().execute(next(split(f"insert into marks values '{sys.argv[1]}'"))).records()
"""


def test_a_holder_that_was_paused_past_its_lease_commits_nothing(lake):
    def holder(name):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-c", HOLDER, name]
        process = subprocess.Popen(command, cwd=lake.folder, env=lake.env, text=True, **pipes)
        assert process.stdout.readline() == "held\n", process.stderr.read()
        return process

    lake.query(f"create schema {lake.schema}")
    lake.query("create table marks (name varchar)")
    sleeper = holder("sleeper")
    psutil.Process(sleeper.pid).suspend()
    successor = holder("successor")
    psutil.Process(sleeper.pid).resume()
    assert "has lost its lock" in sleeper.communicate("\n")[1]
    successor.communicate("\n")
    assert lake.query("select name from marks") == [("successor",)]
