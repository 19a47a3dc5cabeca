"""`hexlake.training_set`, which takes and gives tables in memory."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from hexlake.base.durations import duration_flag
from hexlake.base.errors import UsageError
from hexlake.config.project import Project
from hexlake.reading.flags import LabelFlags
from hexlake.services.stack import Stack
from hexlake.training.grid import choose_labels
from hexlake.training.request import Request
from hexlake.workflows import training

_KINDS = {("pyarrow", "Table"), ("pandas", "DataFrame"), ("polars", "DataFrame")}


def training_set(
    labels: Any = None,
    *,
    target: str | Sequence[str] = (),
    columns: str | Sequence[str] = (),
    delay: str | timedelta = "30s",
    as_served: bool = False,
    every: str | timedelta | None = None,
    start: str | datetime | None = None,
    end: str | datetime | None = None,
    schema: str | None = None,
    **reading: Any,
) -> Any:
    """Adds to each label every side's features, as they were known at its time.

    `labels` is an Arrow table, or a pandas or Polars frame. The result is of the same kind, with
    the same rows in the same order. With `every`, `start` and `end` in their place, it is an Arrow
    table. The other arguments are the flags of `hexlake training-set`, as are those in `reading`,
    such as `time`, `lat`, `lng`, `cell`, `product` and `timezone`.

    It finds the project from the current folder, and starts Trino if that is not running. Bad
    input raises `hexlake.base.errors.HexlakeError`.
    """
    flags = LabelFlags(**reading)
    request = Request(_length("--delay", delay), _listed(target), _listed(columns), as_served)
    step = None if every is None else _length("--every", every)
    own = pa.table({}) if labels is None else _as_arrow(labels)
    with tempfile.TemporaryDirectory(prefix="hexlake-") as folder:
        files = [] if labels is None else [Path(folder) / "labels.parquet"]
        for file in files:
            pq.write_table(own, file)
        source = choose_labels(files, step, _text(start), _text(end), flags.timezone)
        with training.training_set(Stack(Project.find(schema)), source, flags, request) as made:
            added = pa.concat_tables(block.drop_columns(own.column_names) for block in made.blocks)
    return added if labels is None else _beside(labels, added)


def _library(labels: object) -> str:
    """That of a subclass's base too, such as pandas for a GeoPandas frame."""
    for kind in type(labels).__mro__:
        library = kind.__module__.partition(".")[0]
        if (library, kind.__name__) in _KINDS:
            return library
    raise UsageError(
        "The labels must be an Arrow table, or a pandas or Polars DataFrame, and are a "
        f"{type(labels).__name__}."
    )


def _as_arrow(labels: Any) -> pa.Table:
    library = _library(labels)
    if library == "pandas":
        named = [name for name in labels.index.names if name and name not in labels.columns]
        flat = labels.reset_index(named) if named else labels
        names = list(map(str, flat.columns))
        table = pa.table([_series_as_arrow(series) for _, series in flat.items()], names=names)
    else:
        table = labels.to_arrow() if library == "polars" else labels
    if twice := [name for name, count in Counter(table.column_names).items() if count > 1]:
        raise UsageError(f"The labels have two columns named {twice[0]}. Rename one.")
    return table


def _series_as_arrow(series: Any) -> Any:
    """A column of mixed or unusual objects is read as their text."""
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowException, TypeError, OverflowError):
        return pa.array([str(value) for value in series], mask=series.isna().to_numpy())


def _beside(labels: Any, added: pa.Table) -> Any:
    library = _library(labels)
    if library == "pandas":
        import pandas  # only those who pass its frames have it

        return pandas.concat([labels, added.to_pandas().set_axis(labels.index)], axis="columns")
    if library == "polars":
        return labels.hstack(type(labels)(added))
    schema = pa.schema([*labels.schema, *added.schema], labels.schema.metadata)
    return pa.table([*labels.columns, *added.columns], schema=schema)


def _length(flag: str, value: str | timedelta) -> timedelta:
    return value if isinstance(value, timedelta) else duration_flag(flag, str(value))


def _listed(value: str | Sequence[str]) -> Sequence[str]:
    return [value] if isinstance(value, str) else value


def _text(value: str | datetime | None) -> str | None:
    return None if value is None else str(value)
