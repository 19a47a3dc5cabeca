"""Brings a schema from an older layout to today's.

It only adds, so it needs no other writer to pause, and can be killed and run again.
"""

from hexlake.base.console import step
from hexlake.base.files import locked
from hexlake.base.period import MINUTE, Period
from hexlake.lake.recounting import recount
from hexlake.lake.schema import LAYOUT_VERSION, Schema
from hexlake.lake.summaries import summarise

_FIRST_WITH_COUNTS = 5


def upgrade(schema: Schema) -> None:
    lock = schema.stack.home.lock(f"upgrade-{schema.name}")
    with (
        locked(lock, "another command that upgrades"),
        step(f"Upgrading the schema {schema.name} to layout {LAYOUT_VERSION}"),
    ):
        [info] = schema.run("read_schema_info")
        version = info["layout_version"]
        if version == LAYOUT_VERSION:
            return  # the other command has done it
        schema.create_tables()
        for later in range(version + 1, LAYOUT_VERSION + 1):
            schema.run_file(f"sql/lake/migrations/{later}.sql", feature_set=schema.record.to_json())
        schema.create_views()
        if version < _FIRST_WITH_COUNTS:
            _fill_counts(schema, info["service_area"])
        schema.run("write_layout_version", layout_version=LAYOUT_VERSION)


def _fill_counts(schema: Schema, area_address: str) -> None:
    """Minutes after those in the log may be a stream's, which counts them as it closes them."""
    if area_address:
        key = area_address.split("/", 3)[3]
        schema.write_area_text(area_address, schema.storage.get(key).decode())
    summarise(schema)
    for row in schema.run("newest_logged"):
        recount(schema, row["side"], Period(end=row["window_end"] + MINUTE))
