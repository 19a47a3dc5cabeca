"""The placeholders that follow from a schema's feature set. docs/sql.md lists them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from hexlake.base.period import minute_start
from hexlake.base.templates import Members, SqlFragment, Values, as_text, quotes_doubled
from hexlake.config.feature_set import Column, FeatureSet
from hexlake.lake.feature_record import FeatureRecord, Unknown

# Trino takes up to 254 members in one ARRAY[...].
_GROUP_SIZE = 200


@lru_cache(maxsize=4)
def feature_placeholders(record: FeatureRecord) -> Values:
    features = record.features
    columns = _columns(record, features.columns)
    return {
        "largest_ring": features.largest_ring,
        "longest_window": features.windows[-1],
        # Flink takes no interval of more than 999 minutes, so this is in hours and minutes.
        "longest_interval": "{}:{:02}".format(*divmod(features.windows[-1], 60)),
        # The whole hours that hold all windows which end within the last of them.
        "hop_hours": 1 + math.ceil((features.windows[-1] - 1) / 60),
        "reach_hours": features.reach_hours,
        "column_names": ",".join(column.name for column in features.columns),
        "feature_names": ",".join(column.name for column in features.features),
        "measure_decimals": ",".join(f"{m.name}:{m.decimals}" for m in features.measures),
        "all_units": ", ".join(f"{measure.name}_units" for measure in features.measures),
        "unknown_columns": _unknown_columns(record.unknown),
        "unknown": _spans(record.unknown),
        "sides": [{"name": side} for side in features.sides],
        "rings": [{"steps": ring} for ring in features.rings],
        "measures": _measures(features),
        "features": _columns(record, features.features),
        "columns": columns,
        **{
            f"{statistic}s": [column for column in columns if column["statistic"] == statistic]
            for statistic in ("rate", "sum", "mean", "count")
        },
        "feature_groups": _groups(features.features),
        "column_groups": _groups(features.columns),
    }


def _groups(columns: Sequence[Column]) -> Members:
    starts = range(0, len(columns), _GROUP_SIZE)
    return [
        {
            "names": ", ".join(column.name for column in group),
            "are_means": ", ".join(str(column.statistic == "mean") for column in group),
        }
        for group in (columns[first : first + _GROUP_SIZE] for first in starts)
    ]


def _measures(features: FeatureSet) -> Members:
    """`hexlake_totals` gives a count and a sum for each measure, and SQL counts from 1.

    An entry of `hexlake_unpack` has the same, after a cell and its count.
    """
    return [
        {
            "name": measure.name,
            "decimals": measure.decimals,
            "position": number + 1,
            "scale": 10**measure.decimals,
            "unit": f"{10**-measure.decimals:.{measure.decimals}f}",
            "count_index": 2 * number + 1,
            "sum_index": 2 * number + 2,
            "count_entry": 2 * number + 3,
            "sum_entry": 2 * number + 4,
        }
        for number, measure in enumerate(features.measures)
    ]


def _columns(record: FeatureRecord, columns: Sequence[Column]) -> Members:
    scales = {measure.name: 10**measure.decimals for measure in record.features.measures}
    positions = {column: number for number, column in enumerate(record.features.columns, start=1)}
    spans = defaultdict(list)
    for number, span in enumerate(record.unknown):
        for name in span.names:
            spans[name].append(f"in_span_{number}")
    return [
        {
            "name": column.name,
            "position": positions[column],
            "meaning": column.meaning,
            "measure": column.measure,
            "statistic": column.statistic,
            "ring": column.ring,
            "window": column.window,
            "scale": scales.get(column.measure, 1),
            "type": "REAL" if column.measure else "REAL NOT NULL",
            "quiet": "NULL" if column.statistic == "mean" else "0",
            "aggregate": "AVG" if column.statistic == "mean" else "SUM",
            "in_spans": " OR ".join(spans[column.name]) or "FALSE",
        }
        for column in columns
    ]


def _spans(unknown: Sequence[Unknown]) -> Members:
    return [
        {
            "number": number,
            "side": span.side,
            "names": ",".join(span.names),
            "after_minute": span.after_minute,
            "through_minute": span.through_minute,
            "has_product": _has_product(span),
        }
        for number, span in enumerate(unknown)
    ]


def _unknown_columns(unknown: Sequence[Unknown]) -> SqlFragment:
    """In Flink SQL, the names that are NULL for a row's side, product and window_end."""
    parts = [f"IF({_condition(each)}, '{','.join(each.names)},', '')" for each in unknown]
    return SqlFragment(f"CONCAT({', '.join(parts)})" if parts else "''")


def _condition(unknown: Unknown) -> str:
    after, through = (
        f"CAST('{as_text(minute_start(minute))}' AS TIMESTAMP_LTZ(3))"
        for minute in (unknown.after_minute, unknown.through_minute)
    )
    period = f"window_end > {after} AND window_end <= {through}"
    return f"side = '{unknown.side}' AND {period} AND {_has_product(unknown)}"


def _has_product(unknown: Unknown) -> SqlFragment:
    """Not as IN, of which Flink makes a join once the list is long."""
    tests = [f"product = '{quotes_doubled(product)}'" for product in unknown.products or ()]
    return SqlFragment(f"({' OR '.join(tests)})" if tests else "TRUE")
