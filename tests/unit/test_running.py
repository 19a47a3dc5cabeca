"""What `hexlake run` decides without a service, and the files that come with it."""

import json
import re
import shutil
import subprocess
from datetime import timedelta

import pytest

from hexlake.config.project import Project
from hexlake.config.settings import Settings
from hexlake.services import logs
from hexlake.services.home import Home
from hexlake.serving.health import PublisherHealth, ServedMinute
from hexlake.stream.figures import SideHealth, StreamHealth
from hexlake.workflows import stalls
from hexlake.workflows.running import metrics
from hexlake.workflows.running.routine import Backoff, Patience
from support.lake import CHECKOUT
from support.oracle import at

RULES = CHECKOUT / "service-config/prometheus/alerts.yml"


class Clock:
    now = 0

    def __call__(self):
        return self.now


def test_the_wait_doubles_up_to_a_minute_and_a_healthy_minute_ends_it():
    clock, attempts = Clock(), []
    backoff = Backoff(clock)
    for clock.now in range(250):
        if backoff.is_due():
            attempts.append(clock.now)
            backoff.note_attempt()
    assert attempts == [0, 2, 6, 14, 30, 62, 122, 182, 242]
    backoff.note_health()
    assert not backoff.is_due()
    clock.now = 303
    backoff.note_health()
    assert (backoff.attempts, backoff.is_due()) == (0, True)


def test_patience_begins_anew_with_an_answer_or_a_new_process():
    clock = Clock()
    patience = Patience(20, clock)
    looks = [(0, False, 1), (19, False, 1), (20, True, 1), (21, False, 1), (40, False, 2)]
    for clock.now, is_well, pid in [*looks, (59, False, 2)]:
        assert not patience.has_run_out("trino", is_well=is_well, state=pid)
    clock.now = 60
    assert patience.has_run_out("trino", is_well=False, state=2)


def test_patience_counts_the_time_that_the_first_look_has_waited():
    clock = Clock()
    patience = Patience(20, clock)
    clock.now = 5
    assert not patience.has_run_out("trino", is_well=False, asked_at=0)
    clock.now = 20
    assert patience.has_run_out("trino", is_well=False, asked_at=15)


def stream(state="running", clock="wall", through="10:00", checkpoint="10:00"):
    sides = {"demand": SideHealth("topic", complete_through=at(through))}
    return StreamHealth(state, clock, sides, last_checkpoint=at(checkpoint))


@pytest.mark.parametrize(
    ("health", "problem"),
    [
        (stream(), ""),
        (stream(through="09:00", clock="data"), ""),
        (None, "is not started"),
        (stream("restarting"), "is restarting"),
        (stream(checkpoint="09:57"), "no checkpoint since"),
        (stream(through="09:57"), "demand is complete only through"),
    ],
)
def test_a_stream_that_is_not_getting_on(health, problem):
    found = list(stalls.of_stream(health, timedelta(seconds=5), at("10:01")))
    assert len(found) == bool(problem)
    assert problem in "".join(found)


@pytest.mark.parametrize(
    ("state", "served", "count"),
    [("running", "09:59", 0), ("running", "09:56", 1), ("stopped", "10:00", 1)],
)
def test_a_publisher_that_is_not_getting_on(state, served, count):
    health = PublisherHealth(state, {"demand": ServedMinute(at(served), "ok")}, None)
    assert len(list(stalls.of_publisher(health, stream()))) == count


def test_shares_are_of_the_recent_records_alone():
    earlier = SideHealth("topic", events=1000, late=900, rejected=500)
    now = SideHealth("topic", events=1090, late=909, rejected=510)
    assert metrics.recent_shares(earlier, now) == (0.1, 0.1)
    assert metrics.recent_shares(now, earlier) == (0, 0)


def test_a_log_is_bounded_while_its_writer_has_it_open(tmp_path):
    log = tmp_path / "trino.log"
    with log.open("ab", buffering=0) as writer:
        writer.write(b"old\n" * 6_000_000 + b"last\n")
        logs.rotate(log)
        writer.write(b"new\n")
        logs.rotate(log)
    assert log.read_bytes() == b"new\n"
    kept = (tmp_path / "trino.log.1").read_bytes()
    assert (len(kept), kept[-5:]) == (20_000_000, b"last\n")


def test_only_a_new_home_gets_a_random_access_key(tmp_path):
    (tmp_path / "secrets.json").write_text(json.dumps({"s3_secret_key": "stored"}))
    assert Home(tmp_path).secrets.s3_access_key == "hexlake"
    assert len({Home(tmp_path / name).secrets.s3_access_key for name in "ab"} - {"hexlake"}) == 2


@pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not installed")
def test_the_alerts_fire_when_they_should():
    command = ["promtool", "test", "rules", CHECKOUT / "tests/alerts/cases.yml"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    cases = (CHECKOUT / "tests/alerts/cases.yml").read_text()
    assert [a for a in re.findall(r"- alert: (\w+)", RULES.read_text()) if a not in cases] == []


def test_the_alerts_name_only_metrics_that_exist(tmp_path, monkeypatch):
    monkeypatch.setenv("HEXLAKE_HOME", str(tmp_path))
    families = [*metrics.Metrics(Project(tmp_path, Settings())).registry.collect()]
    families += metrics.of_stream(stream(), stream())
    named = {name.removesuffix("_total") for name in re.findall(r"hexlake_\w+", RULES.read_text())}
    assert named - {family.name for family in families} == set()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_takes_the_unit():
    command = ["systemd-analyze", "verify", CHECKOUT / "service-config/systemd/hexlake.service"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout + result.stderr) == (0, "")
