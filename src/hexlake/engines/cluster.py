"""Watches and cancels jobs through the JobManager's REST API."""

import time
from contextlib import suppress
from typing import Any

from hexlake.engines.rest import FlinkError, Rest
from hexlake.errors import HexlakeError
from hexlake.stack.endpoints import Endpoints

_ENDED = {"FINISHED", "FAILED", "CANCELED", "SUSPENDED"}
_SECONDS_TO_CANCEL = 180


class Cluster:
    def __init__(self, endpoints: Endpoints) -> None:
        self._rest = Rest(endpoints.url("jobmanager"), "jobmanager")

    def active_jobs(self, name_prefix: str) -> list[dict[str, Any]]:
        jobs = self._rest.call("GET", "/jobs/overview")["jobs"]
        return [j for j in jobs if j["name"].startswith(name_prefix) and j["state"] not in _ENDED]

    def cancel(self, name_prefix: str) -> None:
        """Returns once no such job can write any more."""
        deadline = time.monotonic() + _SECONDS_TO_CANCEL
        while jobs := self.active_jobs(name_prefix):
            if time.monotonic() > deadline:
                raise HexlakeError(
                    f"The Flink job '{jobs[0]['name']}' does not stop. "
                    "Run `hexlake down`, then try again."
                )
            for job in jobs:
                with suppress(FlinkError):  # it has just ended by itself
                    self._rest.call("PATCH", f"/jobs/{job['jid']}?mode=cancel")
            time.sleep(0.2)

    def rows_into_iceberg(self, job_id: str) -> int:
        total = 0
        for vertex in self._rest.call("GET", f"/jobs/{job_id}")["vertices"]:
            if "IcebergStreamWriter" in vertex["name"]:
                path = f"/jobs/{job_id}/vertices/{vertex['id']}/subtasks/metrics"
                query = "?get=IcebergStreamWriter.numRecordsIn&agg=sum"
                total += sum(int(m["sum"]) for m in self._rest.call("GET", path + query))
        return total
