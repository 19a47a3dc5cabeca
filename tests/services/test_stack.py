"""The local services, as processes."""

import json
import socket
import stat
import subprocess

import psutil
import pytest

from hexlake.base.errors import HexlakeError
from hexlake.base.statements import split
from hexlake.clients.trino import Trino
from hexlake.config.endpoints import Endpoints
from support.lake import Lake, wait_for


def pids(lake):
    return {name: s["pid"] for name, s in lake.status()["services"].items() if s["pid"]}


def test_up_again_starts_nothing(stack):
    before = pids(stack)
    assert "jdbc:trino://127.0.0.1:" in stack.run("up").stdout
    assert pids(stack) == before
    services = stack.status()["services"]
    assert {services[name]["state"] for name in before} == {"running"}
    assert before.keys() >= {"minio", "postgres", "jobmanager", "taskmanager-1", "gateway", "trino"}


def test_everything_listens_on_loopback_only(stack, stream):
    stream.start_broker()
    assert "kafka" in pids(stack)
    for name, pid in pids(stack).items():
        sockets = psutil.Process(pid).net_connections()
        hosts = {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN}
        assert hosts - {"::1"} == (set() if name == "namespaces" else {"127.0.0.1"}), name


def test_secrets_are_private_and_in_no_log_or_argument(stack):
    secrets = json.loads((stack.home / "secrets.json").read_text()).values()
    assert stat.S_IMODE(stack.home.stat().st_mode) == 0o700
    arguments = " ".join(" ".join(psutil.Process(pid).cmdline()) for pid in pids(stack).values())
    assert not any(secret in arguments for secret in secrets)
    files = [*stack.home.glob("*.json"), *stack.home.glob("logs/*"), *stack.home.glob("run/*/*")]
    holders = [
        path
        for path in files
        if path.is_file() and any(secret.encode() in path.read_bytes() for secret in secrets)
    ]
    assert {path.name for path in holders} == {"secrets.json", "pgpass"}
    assert {stat.S_IMODE(path.stat().st_mode) for path in holders} == {0o600}


def test_logs(stack):
    assert "ready to accept connections" in stack.run("logs", "postgres", "-n", "100000").stdout
    assert "Choose one of: minio, postgres" in stack.run("logs", "nginx", status=2).stderr


@pytest.mark.slow
def test_a_second_home_survives_interruption_death_and_a_taken_port(stack, tmp_path):
    """It starts only what Trino needs, to save time."""
    second = Lake(tmp_path / "second home", "hexlake", tmp_path)
    first_pids = pids(stack)
    bystander = subprocess.Popen(["sleep", "600"])
    try:
        interrupted = second.start("sql", "select 1")
        wait_for((second.home / "run/trino.json").exists)
        interrupted.kill()
        interrupted.communicate()
        second.run("sql", "create schema kept; create table kept.t as select 7 as x")
        assert second.port("trino") != stack.port("trino")

        second.kill("postgres")
        wait_for(lambda: second.status()["services"]["postgres"]["state"] == "died")
        report = second.run("status", status=1).stdout
        assert "postgres has died" in report
        assert "ready to accept connections" in report

        trino = Trino(Endpoints({"trino": second.port("trino")}), "kept")
        with pytest.raises(HexlakeError, match="the catalog's PostgreSQL does not answer"):
            trino.execute(next(split("TABLE t"))).records()

        # As if the system had given the dead service's id to another program.
        record = second.home / "run/postgres.json"
        record.write_text(json.dumps(json.loads(record.read_text()) | {"pid": bystander.pid}))
        running = [psutil.Process(pid) for pid in pids(second).values()]
        second.run("down")
        assert len(running) == 2
        assert all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in running)
        assert bystander.poll() is None

        with socket.create_server(("127.0.0.1", second.port("postgres"))):
            assert second.run("sql", "--format", "csv", "select x from kept.t").stdout == "x\n7\n"
        # Another client's write needs a node that has the lake, as soon as a start has returned.
        write = "create table kept.parts with (partitioning = array['x']) as select * from kept.t"
        assert second.query(write) == [(1,)]
    finally:
        second.run("down")
        bystander.kill()
        bystander.wait()
    assert pids(stack) == first_pids
