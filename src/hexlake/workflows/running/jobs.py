"""Keeps the stream and the publisher going, and has `maintain` run between their starts.

All three take the schema's lock, so one command runs at a time.
"""

import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from threading import Event
from typing import Any

from hexlake.config.project import Project
from hexlake.lake.holds import Hold, LiveJob
from hexlake.lake.live_jobs import active_publishers, active_stream, publisher_name
from hexlake.lake.locks import schema_lock
from hexlake.lake.schema import Schema
from hexlake.maintenance.rounds import last_good_round
from hexlake.services import disk
from hexlake.services.stack import Stack
from hexlake.stream import stopping
from hexlake.workflows.running.command import Command
from hexlake.workflows.running.metrics import Metrics
from hexlake.workflows.running.routine import Backoff, Patience, log

_LONGEST_COMMAND_SECONDS = 12 * 3600

# A job that fails to start this often no longer interrupts `maintain`, or that would never end.
_URGENT_ATTEMPTS = 4

# A stream that was stopped for lack of room goes on with this many times the least, not at once.
_ROOM_TO_RESUME = 2


@dataclass
class _Job:
    name: LiveJob
    command: str

    #: Without a new checkpoint for this long, it is started anew.
    stuck_seconds: float
    backoff: Backoff = field(default_factory=Backoff)
    is_held: bool = False

    def __post_init__(self) -> None:
        self.before_asking = Patience(self.stuck_seconds / 2)
        self.before_cancelling = Patience(self.stuck_seconds)


class JobKeeper:
    def __init__(self, project: Project, metrics: Metrics, interval: timedelta) -> None:
        self._project, self._metrics, self._interval = project, metrics, interval.total_seconds()
        # Flink itself gives a checkpoint ten minutes. A publisher loses nothing by a new start.
        self._jobs = [_Job("stream", "stream", 900), _Job("publisher", "publish", 300)]
        self._command: Command | None = None

        #: What the command starts. None for a round of `maintain`.
        self._starting: _Job | None = None
        self._lacks_room = False
        self._misses_no_job = Event()
        last = last_good_round(Stack(project))
        waited = (datetime.now(UTC) - last).total_seconds() if last else 0
        self._round_due = time.monotonic() + self._interval - waited

    def look(self) -> None:
        self._misses_no_job.clear()
        schema = Schema(Stack(self._project))
        self._follow_command()
        self._follow_disk(schema)
        missing = [job for job in self._jobs if self._is_missing(schema, job)]
        if not missing and not (self._command and self._starting):
            self._misses_no_job.set()
        due = [job for job in missing if job.backoff.is_due()]
        is_urgent = any(job.backoff.attempts < _URGENT_ATTEMPTS for job in due)
        if is_urgent and self._command and not self._starting:
            log(f"maintain is interrupted, so that the {due[0].name} can start.")
            self._end_command()
        if self._command:
            return
        if time.monotonic() >= self._round_due and not is_urgent:
            log("A round of maintain begins.")
            self._command, self._starting = Command(self._project, "maintain"), None
        elif due:
            job = self._starting = min(
                due, key=lambda job: job.backoff.attempts >= _URGENT_ATTEMPTS
            )
            log(f"The {job.name} is not running, so it is started.")
            self._command = Command(self._project, job.command, "start", "--unless-stopped")
            self._metrics.note_start(job.name)

    def await_jobs(self, seconds: float) -> None:
        """Until each job that should run does, but no longer than that."""
        self._misses_no_job.wait(seconds)

    def end(self) -> None:
        """Stops both jobs, but sets no hold, so that the next `run` resumes them."""
        self._end_command()
        schema = Schema(Stack(self._project))
        with schema_lock(schema.stack):
            stopping.stop(schema)
            if active_publishers(schema):
                schema.stack.cluster().cancel(publisher_name(schema))

    def _follow_command(self) -> None:
        if self._command is None:
            return
        if self._command.seconds > _LONGEST_COMMAND_SECONDS:
            self._command.end()
        if (status := self._command.exit_status()) is None:
            return
        if self._starting:
            self._starting.backoff.note_attempt()
        else:
            self._round_due = time.monotonic() + max(1, self._interval - self._command.seconds)
        if status:
            what = f"The start of the {self._starting.name}" if self._starting else "maintain"
            log(f"{what} failed, and will be tried again.")
        self._command = None

    def _end_command(self) -> None:
        if self._command:
            self._command.end()
        self._command = None

    def _follow_disk(self, schema: Schema) -> None:
        shortage = disk.shortage(schema.stack, _ROOM_TO_RESUME if self._lacks_room else 1)
        if shortage and not self._lacks_room:
            log(f"{shortage} The stream waits until twice that is free, and its records in Kafka.")
        self._lacks_room = bool(shortage)
        if shortage and active_stream(schema):
            self._end_command()
            with schema_lock(schema.stack):
                stopping.stop(schema)

    def _is_missing(self, schema: Schema, job: _Job) -> bool:
        was_held, job.is_held = job.is_held, Hold(schema.stack, job.name).is_set()
        if job.is_held and not was_held:
            start = f"hexlake {job.command} start --schema {schema.name}"
            log(f"The {job.name} stays stopped until `{start}`, because a command stopped it.")
        self._metrics.note_hold(job.name, job.is_held)
        found = active_publishers(schema) if job.name == "publisher" else [active_stream(schema)]
        if active := next(iter(found), None):
            job.backoff.note_health()
            self._cancel_if_stuck(schema, job, active)
            return False
        return not job.is_held and not (self._lacks_room and job.name == "stream")

    def _cancel_if_stuck(self, schema: Schema, job: _Job, active: dict[str, Any]) -> None:
        if active["state"] == "INITIALIZING":
            return
        cluster = schema.stack.cluster()
        progress = active["jid"], (cluster.last_checkpoint(active["jid"]) or {}).get("id")
        if job.before_cancelling.has_run_out(job.name, is_well=False, state=progress):
            log(f"The {job.name} completes no checkpoint, so it is cancelled and started again.")
            cluster.cancel(active["name"])
        elif job.before_asking.has_run_out(job.name, is_well=False, state=progress):
            # Its own interval may be longer than our patience.
            job.before_asking.has_run_out(job.name, is_well=True)
            cluster.trigger_checkpoint(active["jid"])
