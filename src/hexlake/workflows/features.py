"""Lists the columns that a schema's feature set makes."""

from hexlake.base.console import say, warn
from hexlake.clients.results import Result
from hexlake.lake import feature_change
from hexlake.lake.schema import Schema
from hexlake.services.stack import Stack


def list_features(stack: Stack) -> Result:
    """Those of the schema, or of the settings if it has no tables yet."""
    stack.up({"trino"})
    schema = Schema(stack)
    if not schema.recorded():
        say(
            f"The schema {schema.name} has no tables yet. The settings would give it these columns."
        )
    elif feature_change.is_due(schema):
        warn(feature_change.describe(schema))
    features = schema.features
    declared = set(features.features)
    sides = {"": features.sides, **{measure.name: measure.sides for measure in features.measures}}
    rows = [
        [c.name, c.meaning, ", ".join(sides[c.measure]), "models" if c in declared else "rollups"]
        for c in features.columns
    ]
    return Result(["name", "meaning", "sides", "used_by"], rows)
