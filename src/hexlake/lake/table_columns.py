"""Adds and drops the columns of `features` and `events` that follow from the feature set.

Flink does it, because it changes any number of columns in one commit. Iceberg knows a column by an
id that is never used again, so no stored value can appear under a new name.
"""

from collections.abc import Collection, Sequence
from itertools import pairwise

from hexlake.base.statements import split
from hexlake.config.feature_set import FeatureSet, Measure, is_column_name
from hexlake.lake.writer import Writer


def add_columns(writer: Writer, features: FeatureSet) -> None:
    """Rows that are stored already have NULL in them."""
    present = _columns(writer, "features")
    names = {column.name: column.meaning for column in features.columns}
    new = {name: before for before, name in pairwise(["cell", *names]) if name not in present}
    if new:
        _alter(writer, "features SET", _parquet_settings(features))
    _alter(
        writer,
        "features ADD",
        [f"{name} FLOAT COMMENT '{names[name]}' AFTER {before}" for name, before in new.items()],
    )
    present = _columns(writer, "events")
    _alter(
        writer,
        "events ADD",
        [
            f"`{measure.name}` DECIMAL(13, {measure.decimals}) COMMENT 'A measure, or NULL'"
            for measure in features.measures
            if measure.name not in present
        ],
    )


def _parquet_settings(features: FeatureSet) -> list[str]:
    """As sql/lake/tables/features.sql has them."""
    switches = {"stats": "false", "dict-encoding": "false" if features.measures else "true"}
    return [
        f"'write.parquet.{switch}-enabled.column.{column.name}' = '{value}'"
        for column in features.columns
        for switch, value in switches.items()
    ]


def drop_other_features(writer: Writer, features: FeatureSet) -> None:
    """A column that the user has added under a name of their own stays."""
    wanted = {column.name for column in features.columns}
    present = filter(is_column_name, _columns(writer, "features"))
    _alter(writer, "features DROP", [name for name in present if name not in wanted])


def drop_measures(writer: Writer, measures: Collection[Measure]) -> None:
    present = _columns(writer, "events")
    _alter(writer, "events DROP", [f"`{m.name}`" for m in measures if m.name in present])


def _columns(writer: Writer, table: str) -> list[str]:
    return [row["column_name"] for row in writer.schema.run("list_columns", table=table)]


def _alter(writer: Writer, change: str, parts: Sequence[str]) -> None:
    if parts:
        schema = writer.schema
        catalog = schema.project.statements("catalogs/flink-catalog.sql", schema.placeholders())
        statement = f"ALTER TABLE lake.`{schema.name}`.{change} ({', '.join(parts)})"
        writer.session().run([*catalog, *split(statement)])
