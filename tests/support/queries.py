"""Talks to the short-query gateway as any client would."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx

from hexlake.base.statements import split
from hexlake.clients.flink_gateway import Gateway
from hexlake.config.endpoints import Endpoints


class Client:
    def __init__(self, url, session):
        self.session = session
        self.http = httpx.Client(base_url=url, trust_env=False, timeout=60)

    def run(self, script):
        return [tuple(row.values()) for row in self.session.run(list(split(script)))]

    def start(self, script):
        """Returns once the last statement has a job, and reads no more of it."""
        *first, last = split(script)
        self.session.run(first)
        return self.session.execute(last)

    def submit(self, text):
        """Does not even ask for the first rows. Returns the operation's path."""
        base = f"/v2/sessions/{self.session.handle}"
        answer = self.http.post(f"{base}/statements", json={"statement": text})
        return f"{base}/operations/{answer.json()['operationHandle']}"

    def errors(self, operations):
        failed = [o for o in operations if self.http.get(f"{o}/status").json()["status"] == "ERROR"]
        return [self.http.get(f"{operation}/result/0").text for operation in failed]


@contextmanager
def client(lake):
    endpoints = Endpoints({"query-gateway": lake.port("query-gateway")})
    with Gateway(endpoints, "query-gateway").session() as session:
        yield Client(endpoints.url("query-gateway"), session)


def _ask_job_manager(lake, path):
    url = f"http://127.0.0.1:{lake.port('query-jobmanager')}{path}"
    return httpx.get(url, trust_env=False).json()


def overview(lake):
    return _ask_job_manager(lake, "/overview")


def tasks_of(lake, job_name):
    jobs = _ask_job_manager(lake, "/jobs/overview")["jobs"]
    return [job["tasks"]["total"] for job in jobs if job["name"] == job_name]


def jcmd(lake, service, command):
    process = lake.processes(service)[0]
    program = Path(process.exe()).with_name("jcmd")
    return subprocess.check_output([program, str(process.pid), command], text=True)
