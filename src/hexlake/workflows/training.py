"""Makes a training set, for files of labels or at regular times."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from hexlake.base.errors import UsageError
from hexlake.lake import feature_change
from hexlake.lake.summaries import summarise
from hexlake.reading.flags import LabelFlags
from hexlake.services.stack import Stack
from hexlake.training.building import Builder, check_free
from hexlake.training.grid import Grid, grid_columns, grid_labels
from hexlake.training.label_files import LabelFiles
from hexlake.training.output import check_output, is_csv, write_parts
from hexlake.training.request import Request
from hexlake.workflows.opening import existing_schema


@dataclass(frozen=True)
class TrainingSet:
    rows: int
    blocks: Iterator[pa.Table]
    targets: list[str]

    #: For each side and each target, the labels that got a value. Whole once `blocks` has ended.
    known: Counter[str]

    #: By reason, the labels that have no usable time or place.
    unusable: Counter[str]


def write_training_set(
    stack: Stack, source: Sequence[Path] | Grid, flags: LabelFlags, request: Request, out: Path
) -> TrainingSet:
    check_output(out)
    files = () if isinstance(source, Grid) else source
    if out.exists() and any(file.exists() and file.samefile(out) for file in files):
        raise UsageError(f"--out '{out}' would replace the labels. Choose another file.")
    with training_set(stack, source, flags, request, as_text=is_csv(out)) as made:
        write_parts(out, made.blocks)
    return made


@contextmanager
def training_set(
    stack: Stack,
    source: Sequence[Path] | Grid,
    flags: LabelFlags,
    request: Request,
    *,
    as_text: bool = False,
) -> Iterator[TrainingSet]:
    """`as_text` leaves the columns of text files as they were written."""
    with ExitStack() as scratch:
        read = source if isinstance(source, Grid) else LabelFiles(source, flags, scratch)
        schema = existing_schema(stack)
        feature_change.mention_if_due(schema)
        builder = Builder(schema, request, scratch)
        info = schema.require()
        area = schema.storage.get(info.service_area).decode() if info.service_area else ""
        summarise(schema)
        if isinstance(read, Grid):
            labels = grid_labels(schema, read, info.resolution, area, scratch)
            own = grid_columns(labels)
        else:
            check_free(builder.names, next(read.columns.tables()).column_names)
            labels = read.located(info.resolution, area)
            own = read.columns.tables()
            own = own if as_text else map(read.carried.typed, own)
        builder.compute(labels)
        blocks = builder.blocks(labels, own)
        yield TrainingSet(labels.rows, blocks, builder.target_names, builder.known, labels.unusable)
