"""Drives the real command line, and reads the lake with Trino's own client."""

import csv
import json
import os
import pty
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import psycopg
import pytest
import trino

from hexlake.base.period import Period
from hexlake.clients.flink_gateway import Gateway
from hexlake.config.project import Project
from hexlake.config.settings import Settings
from hexlake.lake.jobs import job_statements
from hexlake.lake.schema import Schema
from hexlake.services.home import Home
from hexlake.services.stack import Stack
from hexlake.workflows.scripts import script_values
from support.oracle import FEATURES, Event

CHECKOUT = Path(__file__).resolve().parents[2]


class Lake:
    def __init__(self, home, schema, folder):
        self.home, self.schema, self.folder = home, schema, folder
        self.own_ports, self.trino_login = {}, {}
        self.program = [sys.executable, "-P", "-m", "hexlake"]
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("HEXLAKE_")} | {
            "PYTHONPATH": str(CHECKOUT / "src"),
            "HEXLAKE_HOME": str(home),
            "HEXLAKE_SCHEMA": schema,
            "PYTHONDONTWRITEBYTECODE": "",  # or each command would compile the program anew
        }

    def start(self, *arguments, stdin=subprocess.DEVNULL, output=subprocess.PIPE, **env):
        return subprocess.Popen(
            [*self.program, *map(str, arguments)],
            cwd=self.folder,
            env=self.env | env,
            stdin=stdin,
            stdout=output,
            stderr=output,
            text=True,
        )

    def run(self, *arguments, status=0, **env):
        """Runs a command to its end. `status=None` accepts any exit status."""
        process = self.start(*arguments, **env)
        try:
            out, err = process.communicate(timeout=1200)
        finally:
            process.kill()
        assert status in (None, process.returncode), f"exit {process.returncode}\n{out}\n{err}"
        assert "--verbose" in arguments or "Traceback" not in err
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def run_in_terminal(self, *arguments, typed):
        keyboard, terminal = pty.openpty()
        try:
            os.write(keyboard, typed.encode())
            return self.run(*arguments, stdin=terminal)
        finally:
            os.close(keyboard)
            os.close(terminal)

    def status(self, **env):
        return json.loads(self.run("status", "--json", status=None, **env).stdout)

    def processes(self, *services):
        """With their children."""
        records = [json.loads((self.home / f"run/{name}.json").read_text()) for name in services]
        found = [psutil.Process(record["pid"]) for record in records]
        return found + [child for each in found for child in each.children(recursive=True)]

    def kill(self, *services):
        """As a crash would, and returns once they are gone."""
        victims = self.processes(*services)
        for victim in victims:
            with suppress(psutil.NoSuchProcess):
                victim.kill()
        psutil.wait_procs(victims, timeout=5)

    def wait_for_trino_nodes(self, count):
        """Until queries see that many, which is some seconds after one has come or gone."""

        def answering():
            with suppress(trino.exceptions.TrinoQueryError):
                return self.scalar("select count(*) from system.cache_nodes")

        wait_for(lambda: answering() == count, seconds=400, pause=1)

    def stale_hours(self):
        return self.status()["schema"]["stale_hours"]

    def loads(self):
        return json.loads(self.run("loads", "--format", "json").stdout)

    def write(self, name, events):
        path = self.folder / name
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([Event._fields, *events])
        return path

    def port(self, name):
        return (
            self.own_ports.get(name)
            or json.loads((self.home / "layout.json").read_text())["ports"][name]
        )

    def query(self, sql, user="test", source="test"):
        connection = trino.dbapi.connect(
            host="127.0.0.1",
            **(self.trino_login or {"port": self.port("trino"), "user": user}),
            source=source,
            catalog="lake",
            schema=self.schema,
            timezone="UTC",
        )
        with connection:
            return [tuple(row) for row in connection.cursor().execute(sql).fetchall()]

    def scalar(self, sql):
        [(value,)] = self.query(sql)
        return value

    def connect_to_catalog(self):
        """To its PostgreSQL."""
        password = Home(self.home).secrets.catalog_password
        address = f"postgresql://hexlake:{password}@127.0.0.1:{self.port('postgres')}/hexlake"
        return psycopg.connect(address)

    def ask_catalog(self, sql):
        """For one value."""
        with self.connect_to_catalog() as catalog:
            return catalog.execute(sql).fetchone()[0]

    def features(self, where="true", table="features"):
        """In the shape that the oracle gives. Fails on a duplicate key."""
        rows = self.query(
            f"select to_unixtime(window_end), product, cell, {', '.join(FEATURES)} "
            f"from {table} where {where}"
        )
        by_key = {(int(row[0]) // 60, row[1], row[2]): row[3:] for row in rows}
        assert len(by_key) == len(rows)
        return by_key

    def checksum(self, where="true", table="features"):
        """The row count, and a hash of every column that does not depend on the rows' order."""
        columns = ", ".join(["window_end", "side", "product", "cell", *FEATURES])
        return self.query(f"select count(*), checksum(row({columns})) from {table} where {where}")[
            0
        ]

    def flink(self, path, method="GET"):
        url = f"http://127.0.0.1:{self.port('jobmanager')}{path}"
        return httpx.request(
            method, url, json={} if method == "POST" else None, trust_env=False
        ).json()

    def running_jobs(self):
        jobs = self.flink("/jobs/overview")["jobs"]
        return [j for j in jobs if j["state"] == "RUNNING" and f" {self.schema} " in j["name"]]

    @contextmanager
    def flink_session(self, job, **values):
        """A gateway session, and the statements of a packaged job for this schema."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("HEXLAKE_HOME", str(self.home))
            stack = Stack(Project(CHECKOUT, Settings(schema=self.schema)))
        schema = Schema(stack)
        schema.recorded()
        statements = job_statements(schema, job, **{**script_values(schema, Period()), **values})
        with Gateway(stack.endpoints).session() as session:
            yield session, statements


def wait_for(condition, seconds=180, pause=0.1):
    """Polls until the condition gives something true. The limit only ends a hung test."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
    return value
