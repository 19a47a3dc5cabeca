"""Whether a schema is being maintained."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from hexlake.base.durations import parse_duration
from hexlake.base.files import read_json, write_json
from hexlake.lake.schema import Schema
from hexlake.services.stack import Stack

# A stream makes this many snapshots of a table in about three hours.
_MANY_SNAPSHOTS = 1000
_GRACE = timedelta(minutes=10)


def note_good_round(stack: Stack) -> None:
    write_json(_note(stack), {"last_good_round": datetime.now(UTC).isoformat()})


def last_good_round(stack: Stack) -> datetime | None:
    """When the last one ended that ran from this home, and in which no step failed."""
    noted = read_json(_note(stack))
    return datetime.fromisoformat(noted["last_good_round"]) if noted else None


def neglect(schema: Schema) -> str | None:
    """A warning if snapshots pile up, whichever home should be expiring them."""
    keep = parse_duration(schema.project.settings.keep_snapshots)
    before = datetime.now(UTC) - keep - _GRACE
    [row] = schema.maintain("count_old_snapshots", table="events", before=before)
    if row["snapshots"] < _MANY_SNAPSHOTS:
        return None
    return (
        f"events has {row['snapshots']:,} snapshots beyond keep_snapshots, and each one slows "
        "every commit. `hexlake maintain` removes them, and `hexlake run` does so regularly."
    )


def _note(stack: Stack) -> Path:
    return stack.home.path / "rounds" / f"{stack.project.settings.schema}.json"
