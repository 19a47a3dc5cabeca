"""Makes a training set from files of labels."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from hexlake.base.errors import UsageError
from hexlake.reading.flags import ReadingFlags
from hexlake.services.stack import Stack
from hexlake.training.building import build
from hexlake.training.labels import Labels
from hexlake.training.output import check_output
from hexlake.workflows.opening import existing_schema


@dataclass(frozen=True)
class TrainingSet:
    rows: int

    #: By side, the labels that got features.
    known: Counter[str]

    #: By reason, the labels that have no usable time or place.
    unusable: Counter[str]


def write_training_set(
    stack: Stack, files: Sequence[Path], flags: ReadingFlags, out: Path, delay: timedelta
) -> TrainingSet:
    check_output(out)
    if out.exists() and any(file.exists() and file.samefile(out) for file in files):
        raise UsageError(f"--out '{out}' would replace the labels. Choose another file.")
    with tempfile.TemporaryDirectory(prefix="hexlake-") as folder:
        labels = Labels(Path(folder))
        labels.read(files, flags)
        known = build(existing_schema(stack), labels, out, delay)
    return TrainingSet(labels.rows, known, labels.unusable)
