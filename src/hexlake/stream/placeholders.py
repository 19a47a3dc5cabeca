"""The placeholders of a stream's jobs."""

from hexlake.base.period import Period
from hexlake.base.templates import Value
from hexlake.lake.schema import Schema


def unmanaged_run(schema: Schema) -> dict[str, Value]:
    """A run that reads all records by the wall clock, and has no state or bookkeeping."""
    return {
        **Period().placeholders(),
        "clock": "wall",
        "start_offsets": "",
        "closed_before_ms": 0,
        "revision": 0,
        "sink_generation": 0,
        "checkpoints": schema.address_of(f"scripts/{schema.name}"),
    }
