"""The queries that give labels their features and targets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import groupby

from hexlake.base.statements import Statement
from hexlake.config.feature_set import FeatureSet, in_order
from hexlake.lake.feature_placeholders import feature_placeholders
from hexlake.lake.feature_record import FeatureRecord
from hexlake.lake.label_statement import LABELS_FILE, label_values
from hexlake.lake.schema import Schema
from hexlake.training.request import SideColumn

JOIN_FILE = "sql/training/join.sql"


@dataclass(frozen=True)
class Query:
    """It reads a relation `labels`, and gives a row for each."""

    statement: Statement

    #: The list that selects from its result.
    columns: str
    delay: timedelta = timedelta(0)

    #: If not 0, each label gets the window of this length that starts at its time or next after it.
    minutes_ahead: int = 0


def stored_rows(schema: Schema, delay: timedelta) -> Query:
    [join] = schema.statements(JOIN_FILE)
    return Query(join, "*", delay)


def from_counts(
    schema: Schema, wanted: Sequence[SideColumn], delay: timedelta, *, as_served: bool
) -> Query:
    """What is unknown does not depend on the choice of columns, so the windows stay as they are."""
    features = replace(_enough_for(schema.features, wanted), windows=schema.features.windows)
    statement = _statement(schema, replace(schema.record, features=features), 1, as_served)
    names = ["label", "lacks_counts", *(each.name for each in wanted)]
    return Query(statement, ", ".join(names), delay)


def for_targets(schema: Schema, targets: Sequence[SideColumn]) -> list[Query]:
    """One for each length of window."""
    queries = []
    for window, group in groupby(sorted(targets, key=_window), key=_window):
        wanted = list(group)
        features = _enough_for(schema.features, wanted)
        record = FeatureRecord(features, unrecorded=schema.record.unrecorded)
        names = ["label", *(f"{each.name} AS {target_name(each)}" for each in wanted)]
        statement = _statement(schema, record, window, as_served=False)
        queries.append(Query(statement, ", ".join(names), minutes_ahead=window))
    return queries


def target_name(target: SideColumn) -> str:
    return f"target_{target.name}"


def _window(target: SideColumn) -> int:
    return target.column.window


def _enough_for(features: FeatureSet, wanted: Sequence[SideColumn]) -> FeatureSet:
    return FeatureSet(
        rings=tuple(sorted({each.column.ring for each in wanted})),
        windows=tuple(sorted({each.column.window for each in wanted})),
        sides=in_order({each.side for each in wanted}),
        measures=features.measures,
    )


def _statement(
    schema: Schema, record: FeatureRecord, covered_minutes: int, as_served: bool
) -> Statement:
    values = {**feature_placeholders(record), **label_values(record.features, covered_minutes)}
    [statement] = schema.statements(LABELS_FILE, as_served=as_served, **values)
    return statement
