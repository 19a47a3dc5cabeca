"""Watches and cancels jobs through the JobManager's REST API."""

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from hexlake.base.console import say
from hexlake.base.errors import HexlakeError
from hexlake.clients.flink_rest import FlinkError, Rest
from hexlake.config.endpoints import Endpoints

_ENDED = {"FINISHED", "FAILED", "CANCELED", "SUSPENDED"}
_SECONDS_TO_CANCEL = 180
_SECONDS_TO_GET_SLOTS = 1800
_SLOTS_LEFT_FOR_BATCH = 1


def is_running(job: dict[str, Any]) -> bool:
    """With all its tasks that have work left. It takes what `Cluster.job` gives."""
    states = {vertex["status"] for vertex in job["vertices"]}
    return job["state"] == "RUNNING" and states <= {"RUNNING", "FINISHED"}


class Cluster:
    def __init__(self, endpoints: Endpoints, service: str = "jobmanager") -> None:
        self._rest = Rest(endpoints, service)
        self._is_local = not endpoints.is_own(service)

    def overview(self) -> dict[str, Any]:
        return dict(self._rest.call("GET", "/overview"))

    def classpath(self) -> list[str]:
        """The JobManager's."""
        return list(self._rest.call("GET", "/jobmanager/environment")["classpath"])

    def active_jobs(self, name_prefix: str) -> list[dict[str, Any]]:
        jobs = self._rest.call("GET", "/jobs/overview")["jobs"]
        return [j for j in jobs if j["name"].startswith(name_prefix) and j["state"] not in _ENDED]

    def cancel(self, name_prefix: str, spared_ids: Collection[str] = ()) -> None:
        """Returns once no such job can write any more."""
        deadline = time.monotonic() + _SECONDS_TO_CANCEL
        while jobs := [j for j in self.active_jobs(name_prefix) if j["jid"] not in spared_ids]:
            if time.monotonic() > deadline:
                raise HexlakeError(
                    f"The Flink job '{jobs[0]['name']}' does not stop. "
                    "Run `hexlake down`, then try again."
                )
            for job in jobs:
                with suppress(FlinkError):  # it has just ended by itself
                    self._rest.call("PATCH", f"/jobs/{job['jid']}?mode=cancel")
            time.sleep(0.2)

    def has_room(self, needed: int, spare: int = _SLOTS_LEFT_FOR_BATCH) -> bool:
        """For a job without end. Batch runs may hold slots for now, but they give them back."""
        # A cluster on Kubernetes or YARN starts workers as they are needed.
        if not self._is_local:
            return True
        jobs = [self.job(job["jid"]) for job in self.active_jobs("")]
        held = sum(
            max((vertex["parallelism"] for vertex in job["vertices"]), default=0)
            for job in jobs
            if job.get("job-type") == "STREAMING"
        )
        return bool(held + needed + spare <= self.overview()["slots-total"])

    def await_slots(
        self,
        job: str,
        needed: int,
        while_waiting: Callable[[], None],
        spare: int = _SLOTS_LEFT_FOR_BATCH,
    ) -> None:
        """Refuses a job for which streams and publishers leave no room, and waits for the rest."""
        if not self.has_room(needed, spare):
            raise HexlakeError(
                f"The {job} needs {needed} of Flink's {self.overview()['slots-total']} slots"
                f"{' and batch runs one more' * spare}, but too few are left beside "
                f"{self._job_names()}. Lower the parallelism, stop another job, or add workers "
                "with `hexlake up --task-managers N`."
            )
        if self._is_local and self.overview()["slots-available"] < needed:
            say(f"Waiting for Flink's slots, which are held by {self._job_names()} ...")
            while self.overview()["slots-available"] < needed and self.has_room(needed, spare):
                while_waiting()
                time.sleep(0.5)

    def _job_names(self) -> str:
        return ", ".join(f"'{job['name']}'" for job in self.active_jobs("")) or "no other job"

    def job(self, job_id: str) -> dict[str, Any]:
        return dict(self._rest.call("GET", f"/jobs/{job_id}"))

    def last_failure(self, job_id: str) -> FlinkError | None:
        history = self._rest.call("GET", f"/jobs/{job_id}/exceptions")["exceptionHistory"]
        return FlinkError(history["entries"][0]["stacktrace"]) if history["entries"] else None

    def await_end(self, job_id: str, while_waiting: Callable[[], None]) -> None:
        """Raises the failure of a job that does not finish."""
        began = time.monotonic()
        while (state := self._rest.call("GET", f"/jobs/{job_id}/status")["status"]) not in _ENDED:
            while_waiting()
            time.sleep(min(0.5, 0.02 + (time.monotonic() - began) / 50))
        if state != "FINISHED":
            raise self.last_failure(job_id) or FlinkError(f"the job is {state}")

    def last_checkpoint(self, job_id: str) -> dict[str, Any] | None:
        """The newest one that this job completed itself."""
        latest = self._rest.call("GET", f"/jobs/{job_id}/checkpoints")["latest"]
        return dict(latest["completed"]) if latest["completed"] else None

    def trigger_checkpoint(self, job_id: str) -> None:
        self._rest.call("POST", f"/jobs/{job_id}/checkpoints", {})

    def await_checkpoint(self, job_id: str, while_waiting: Callable[[], None]) -> FlinkError | None:
        """Waits for a new job's first checkpoint. Returns its failure, if that comes sooner.

        A batch run may take the slots just before the job does. It then restarts until it has them.
        """
        is_triggered = False
        deadline = time.monotonic() + _SECONDS_TO_GET_SLOTS
        while True:
            while_waiting()
            job = self.job(job_id)
            failure = None if job["state"] == "INITIALIZING" else self.last_failure(job_id)
            if job["state"] in _ENDED:
                return failure or FlinkError(f"the job is {job['state']}")
            if failure and (not failure.lacks_slots or time.monotonic() > deadline):
                return failure
            if is_running(job):
                if self.last_checkpoint(job_id):
                    return None
                if not is_triggered:
                    self.trigger_checkpoint(job_id)
                    is_triggered = True
            time.sleep(0.2)

    def stop_with_savepoint(self, job_id: str, folder: str) -> None:
        """Returns once the job has committed all that the savepoint covers. Windows stay open."""
        body = {"drain": False, "targetDirectory": folder}
        request = self._rest.call("POST", f"/jobs/{job_id}/stop", body)["request-id"]
        path = f"/jobs/{job_id}/savepoints/{request}"
        while not (result := self._rest.call("GET", path).get("operation")):
            time.sleep(0.1)
        if cause := result.get("failure-cause"):
            raise FlinkError(cause["stack-trace"])

    def metrics(self, job_id: str, vertex_id: str, *endings: str) -> dict[str, dict[str, float]]:
        """By the ending of its name, each metric's `min`, `max` and `sum` over the subtasks."""
        path = f"/jobs/{job_id}/vertices/{vertex_id}/subtasks/metrics"
        known = [metric["id"] for metric in self._rest.call("GET", path)]
        names = {name: end for name in known for end in endings if name.endswith(end)}
        asked = {"get": ",".join(names), "agg": "min,max,sum"}
        values = self._rest.call("GET", path, **asked) if names else []
        return {names[value["id"]]: value for value in values}

    def rows_into_iceberg(self, job_id: str) -> int:
        """By Iceberg's own sink, or by that for features."""
        names = ("IcebergStreamWriter.numRecordsIn", "rowsWritten")
        writers = [v for v in self.job(job_id)["vertices"] if "Writer" in v["name"]]
        found = (self.metrics(job_id, vertex["id"], *names) for vertex in writers)
        return sum(int(metric["sum"]) for metrics in found for metric in metrics.values())
