"""Gives a schema the feature set of the settings. Each step can be killed and run again.

Readers go on meanwhile. The schema names only columns that exist, and every stored window is stale
from before the first column changes until it has been recomputed.
"""

from dataclasses import replace

from hexlake.base.console import step, warn
from hexlake.base.errors import HexlakeError
from hexlake.base.period import Period
from hexlake.config.feature_set import FeatureSet
from hexlake.lake import table_columns
from hexlake.lake.feature_record import FeatureRecord
from hexlake.lake.live_jobs import active_stream
from hexlake.lake.schema import Schema
from hexlake.lake.stream_runs import Runs
from hexlake.lake.unknown_features import beyond_events, unrecorded, void_windows
from hexlake.lake.writer import Writer


def _wanted(schema: Schema) -> FeatureSet:
    return schema.project.settings.feature_set()


def is_due(schema: Schema) -> bool:
    return schema.record.is_changing or schema.features != _wanted(schema)


def is_unused(schema: Schema) -> bool:
    """Such a schema takes another feature set without being asked."""
    return not schema.has_data() and not Runs(schema).all()


def describe(schema: Schema) -> str:
    """Why a change is due, and what to do."""
    if schema.features == _wanted(schema):
        return (
            f"A change of the feature set of {schema.name} is not complete. "
            "`hexlake backfill` completes it."
        )
    differences = "".join(f"  {line}\n" for line in schema.features.differences(_wanted(schema)))
    return (
        f"The schema {schema.name} has another feature set than the settings:\n{differences}"
        "`hexlake backfill` applies the settings to the schema."
    )


def mention_if_due(schema: Schema) -> None:
    if is_due(schema):
        warn(f"{describe(schema)} This command follows the schema.")


def check(schema: Schema, *, may_drop: bool) -> None:
    """Refuses a change that cannot be made, before anything is touched."""
    wanted = _wanted(schema)
    known = {m.name: m.definition for m in (*schema.record.retired, *schema.features.measures)}
    for measure in wanted.measures:
        if known.get(measure.name, measure.definition) != measure.definition:
            raise HexlakeError(
                f"The values of {measure.name} were stored with {known[measure.name]}, so "
                f"{measure.definition} needs a new name. Rename [measures.{measure.name}]."
            )
    for side in wanted.sides:
        if side not in schema.sides and schema.run("expired_events", side=side, uses_counts=False):
            raise HexlakeError(
                f"The side {side} was dropped, and events of it have expired, so its features "
                f"cannot be made again. Give [sides.{side}] a new name."
            )
    if active_stream(schema):
        raise HexlakeError(
            f"{describe(schema)}\nIt cannot while the stream is running. Run `hexlake stream stop` "
            "first. The stream loses nothing, and goes on with `hexlake stream start`."
        )
    if (losses := list(schema.features.losses(wanted))) and not may_drop:
        raise HexlakeError(
            f"The settings drop features of the schema {schema.name}: {'; '.join(losses)}. Their "
            "values are deleted, from the rollups too. Add --yes to go on."
        )


def begin(writer: Writer) -> None:
    """Afterwards the schema has the new set, and all its windows are stale."""
    schema, wanted = writer.schema, _wanted(writer.schema)
    with step("Changing the feature set"):
        if not schema.record.is_changing:
            # Later, staleness no longer tells which expired hours have changed.
            for side in schema.sides:
                schema.run(
                    "restore_hours", side=side, even_if_fresh=False, **Period().placeholders()
                )
            schema.write_record(replace(schema.record, is_changing=True))
        if schema.features != wanted:
            for side in schema.sides:
                void_windows(schema, side, Period())
        _apply(writer, wanted)


def finish(schema: Schema) -> None:
    schema.write_record(replace(schema.record, is_changing=False))


def adopt(writer: Writer) -> None:
    """For a schema that is unused. Its measures may be defined anew."""
    schema, wanted = writer.schema, _wanted(writer.schema)
    with step("Taking the feature set of the settings"):
        measures = (*schema.record.retired, *schema.features.measures)
        without = replace(schema.features, measures=())
        schema.write_record(FeatureRecord(without, is_changing=True, retired=measures))
        if measures:
            schema.create_views()  # they read the measures' columns
            table_columns.drop_measures(writer, measures)
        schema.write_record(replace(schema.record, retired=()))
        _apply(writer, wanted)
        finish(schema)


def _apply(writer: Writer, wanted: FeatureSet) -> None:
    schema, before = writer.schema, writer.schema.record
    _remove_undeclared(writer)  # what a killed change has left
    names = {measure.name for measure in wanted.measures}
    dropped = [m for m in (*before.retired, *before.features.measures) if m.name not in names]
    record = replace(before, features=wanted, retired=tuple(dropped))
    table_columns.add_columns(writer, wanted)
    schema.record = replace(
        record,
        unrecorded=unrecorded(schema, wanted),
        beyond_events=beyond_events(schema, wanted),
    )
    schema.create_views()
    schema.write_record(schema.record)
    _remove_undeclared(writer)


def _remove_undeclared(writer: Writer) -> None:
    table_columns.drop_other_features(writer, writer.schema.features)
    writer.schema.run("remove_other_sides")
