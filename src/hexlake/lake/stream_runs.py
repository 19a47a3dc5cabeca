"""What is kept of a stream between runs. It is all in the bucket, beside the checkpoints.

streams/<schema>/topics.json
                 run-000001/run.json
                            plan.json
                            checkpoints/<job>/chk-<id>/_metadata
                            savepoints/savepoint-<name>/_metadata
"""

import json
import struct
from dataclasses import asdict, dataclass, field
from datetime import timedelta

from hexlake.base.errors import HexlakeError
from hexlake.base.statements import Statement, split
from hexlake.lake.schema import Schema

FORMAT_VERSION = 1

# Flink's _metadata file begins with a magic number, a version and the checkpoint's id.
_HEADER = struct.Struct(">iiq")


@dataclass(frozen=True)
class Run:
    """One submission of the job. The next run inherits from the one whose state it resumes."""

    number: int
    clock: str

    #: By side, in milliseconds since 1970: it writes no window that ends by then.
    closed_before: dict[str, int]

    #: By side. A topic that no earlier run has read gets start offsets.
    topics: dict[str, str] = field(default_factory=dict)

    #: Raising a generation leaves that part of the state behind.
    window_generation: int = 0
    sink_generation: int = 0

    #: When the windows were last rebuilt, in milliseconds since 1970, or 0. They hold the late
    #: events that were stored by then.
    refilled_at: int = 0

    #: The plan's nodes that hold windows.
    state_ids: list[int] = field(default_factory=list)

    #: Whether it ended with a savepoint, after committing everything.
    is_stopped: bool = False

    format_version: int = FORMAT_VERSION


class Runs:
    def __init__(self, schema: Schema) -> None:
        self._storage = schema.storage
        self._address_of = schema.address_of
        self._root = f"streams/{schema.name}"

    def key(self, run: Run, name: str = "") -> str:
        return f"{self._root}/run-{run.number:06}/{name}".rstrip("/")

    def all(self) -> list[Run]:
        """Oldest first. Empty where there is no stream, running or resumable."""
        keys = [key for key in self._storage.keys(self._root) if key.endswith("/run.json")]
        records = [json.loads(self._storage.get(key)) for key in keys]
        if any(record["format_version"] > FORMAT_VERSION for record in records):
            raise HexlakeError("This schema's stream was run by a newer program. Upgrade Hexlake.")
        return [Run(**record) for record in records]

    def save(self, run: Run) -> None:
        self._storage.put(self.key(run, "run.json"), json.dumps(asdict(run), indent=2).encode())

    def newest_state(self, run: Run) -> str | None:
        """The address of the run's newest savepoint or checkpoint. Only that one is safe to resume:
        the tables may already hold what came after any other."""
        found = [key for key in self._storage.keys(self.key(run)) if key.endswith("/_metadata")]
        if not found:
            return None
        newest = max(found, key=lambda key: _HEADER.unpack(self._storage.get(key, _HEADER.size))[2])
        return self._address_of(newest.removesuffix("/_metadata"))

    def resumable(self) -> tuple[Run, str] | None:
        """A run that completed no checkpoint committed nothing, and is passed over."""
        for run in reversed(self.all()):
            if state := self.newest_state(run):
                return run, state
        return None

    def delete_checkpoints(self, run: Run, age: timedelta) -> None:
        """Those that were written this long before its newest whole one."""
        written = self._storage.modified(self.key(run, "checkpoints"))
        whole = [time for key, time in written.items() if key.endswith("/_metadata")]
        for key, time in written.items():
            # Beside the numbered folders are RocksDB's files, which later checkpoints share.
            if whole and "/chk-" in key and time < max(whole) - age:
                self._storage.delete_folder(key.rpartition("/")[0])

    def delete(self, run: Run) -> None:
        self._storage.delete_folder(self.key(run))


def restoring(state: str) -> list[Statement]:
    """The next job of the session begins from this address, and leaves behind what it lacks."""
    script = (
        f"SET 'execution.state-recovery.path' = '{state}';"
        "SET 'execution.state-recovery.ignore-unclaimed-state' = 'true';"
    )
    return list(split(script))
