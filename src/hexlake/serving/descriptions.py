"""A schema's feature set as the online store describes it to its readers."""

import hashlib
import json
import math
import struct
from collections.abc import Collection

from hexlake.base.templates import Values
from hexlake.config.feature_set import FeatureSet
from hexlake.lake.feature_record import FeatureRecord
from hexlake.serving.product_keys import product_key


def version(features: FeatureSet) -> str:
    """It changes whenever the rows of a lookup, or the values in them, get other names."""
    names = [features.sides, [column.name for column in features.features]]
    return hashlib.sha256(json.dumps(names).encode()).hexdigest()[:16]


def description_placeholders(record: FeatureRecord) -> Values:
    """The rows of `feature_set` and `unknown_values` in sql/online/tables.sql."""
    features = record.features
    unknown_values = [
        {
            "side": span.side,
            "after_minute": span.after_minute,
            "through_minute": span.through_minute,
            "products": span.products and list(map(product_key, span.products)),
            "mask": f"x{_quiet(features, set(span.names)).hex()}",
        }
        for span in record.unknown
    ]
    description = {
        "version": version(features),
        "sides": features.sides,
        "features": [column.name for column in features.features],
        "longest_window": features.windows[-1],
        "quiet": f"\\x{_quiet(features, ()).hex()}",
        "has_unknown_values": bool(unknown_values),
    }
    return {"description": json.dumps(description), "unknown_values": json.dumps(unknown_values)}


def _quiet(features: FeatureSet, unknown: Collection[str]) -> bytes:
    values = [
        math.nan if column.statistic == "mean" or column.name in unknown else 0
        for column in features.features
    ]
    return struct.pack(f">{len(values)}f", *values)
