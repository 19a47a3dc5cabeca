"""The placeholders of a stream's jobs."""

from collections.abc import Mapping
from datetime import UTC, datetime

from hexlake.base.period import Period
from hexlake.base.templates import Members, Value
from hexlake.lake.schema import Schema


def unmanaged_run(schema: Schema) -> dict[str, Value]:
    """A run that reads all records by the wall clock, and has no state or bookkeeping."""
    return {
        **Period().placeholders(),
        **closed_before(0),
        "closed": closed_sides(dict.fromkeys(schema.sides, 0)),
        "clock": "wall",
        "start_offsets": "",
        "stored_events": schema.address_of(f"scripts/{schema.name}/stored-events"),
        "revision": 0,
        "checkpoints": schema.address_of(f"scripts/{schema.name}"),
    }


def closed_before(millis: int) -> dict[str, Value]:
    """For one side, which writes no window that ends by then."""
    return {"closed_before_ms": millis, "closed_before": _time(millis)}


def closed_sides(millis_by_side: Mapping[str, int]) -> Members:
    return [{"side": side, "time": _time(millis)} for side, millis in millis_by_side.items()]


def _time(millis: int) -> datetime:
    return datetime.fromtimestamp(millis / 1000, UTC)
