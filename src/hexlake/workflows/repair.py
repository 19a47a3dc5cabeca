"""Finds and recomputes the features that do not match the events."""

from hexlake.base.console import warn
from hexlake.base.errors import HexlakeError
from hexlake.base.period import Period
from hexlake.lake import feature_change, verifying
from hexlake.lake.recompute import Recomputed, recompute
from hexlake.lake.writer import Writer
from hexlake.maintenance.dbt import rebuild_models
from hexlake.services.stack import Stack
from hexlake.stream import stopping
from hexlake.workflows.opening import writing


def backfill(
    stack: Stack, period: Period | None = None, *, may_drop: bool = False
) -> dict[str, Recomputed]:
    """Recomputes the stale hours, or every hour of a period that is given.

    If the settings have another feature set than the schema, it applies that to all hours.
    """
    with writing(stack, create=False, area_change="adopt") as writer:
        if feature_change.is_due(writer.schema):
            if period:
                raise HexlakeError(
                    f"{feature_change.describe(writer.schema)} Leave out --from and --to for that."
                )
            return _change_features(writer, may_drop)
        done = {
            side: recompute(writer, side, period or Period(), even_if_fresh=period is not None)
            for side in writer.schema.sides
        }
    for recomputed in done.values() if period else ():
        recomputed.mention_frozen()
    return done


def _change_features(writer: Writer, may_drop: bool) -> dict[str, Recomputed]:
    schema = writer.schema
    feature_change.check(schema, may_drop=may_drop)
    stopping.settle(writer)  # its pending commits have the columns of the old set
    feature_change.begin(writer)
    done = {side: recompute(writer, side, Period()) for side in schema.sides}
    try:
        rebuild_models(schema)
    except HexlakeError as error:
        warn(f"{error}\nCorrect the models, and run `hexlake dbt build`.")
    feature_change.finish(schema)
    for span in schema.record.unrecorded:
        warn(span.describe())
    if schema.record.beyond_events:
        warn("Some events and their counts have expired. The added features are NULL there.")
    return done


def verify(stack: Stack, period: Period) -> dict[str, list[verifying.MinuteReport]]:
    with writing(stack, create=False, area_change="ignore") as writer:
        return {side: verifying.verify(writer, side, period) for side in writer.schema.sides}
