"""From labels to a training set."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import pyarrow as pa

from hexlake.base.console import first_few, plural, step, warn
from hexlake.base.errors import HexlakeError
from hexlake.lake.schema import Schema
from hexlake.training.joining import features_of
from hexlake.training.labels import Labels
from hexlake.training.output import is_csv, write_parts


def build(schema: Schema, labels: Labels, path: Path, delay: timedelta) -> Counter[str]:
    """Returns, by side, how many labels got features."""
    info = schema.require()
    area = schema.storage.get(info.service_area).decode() if info.service_area else ""
    _warn_of_products(schema, labels.products)
    known = Counter(dict.fromkeys(schema.sides, 0))
    values_per_label = len(schema.sides) * len(schema.features.features)
    with step(f"Joining {plural(labels.rows, 'label')}") as update:

        def parts() -> Iterator[pa.Table]:
            done = 0
            for keys, columns in labels.parts(info.resolution, area, values_per_label):
                found = features_of(schema, keys, delay)
                for side in schema.sides:
                    first = next((n for n in found.column_names if n.startswith(f"{side}_")), None)
                    known[side] += len(found) - found[first].null_count if first else 0
                yield _beside(columns if is_csv(path) else labels.carried.typed(columns), found)
                done += len(keys)
                update(f"{done:,} done")

        write_parts(path, parts())
    return known


def _beside(columns: pa.Table, found: pa.Table) -> pa.Table:
    if taken := [name for name in found.column_names if name in columns.column_names]:
        raise HexlakeError(f"The labels already have a column {taken[0]}. Rename or remove it.")
    return pa.table(
        [*columns.columns, *found.columns], schema=pa.schema([*columns.schema, *found.schema])
    )


def _warn_of_products(schema: Schema, products: set[str]) -> None:
    stored = {row["product"] for row in schema.serve("products")}
    if stored - {"any"} and (strange := products - stored):
        warn(
            f"The schema has no event of {_listed(strange)}, so those labels get zeros. It has "
            f"{_listed(stored)}. --product names the labels' column."
        )


def _listed(products: set[str]) -> str:
    return first_few([f"'{name}'" for name in sorted(products)])
