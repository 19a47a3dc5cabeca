"""Labels with their cells, held on disk."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hexlake.base.period import Period
from hexlake.training.shelf import Shelf

TIME = pa.timestamp("us", "UTC")


class Labels:
    def __init__(self, scratch: ExitStack) -> None:
        self.rows = 0

        #: Of the labels that have a cell.
        self.products: set[str] = set()

        #: The labels that can get no features, by reason.
        self.unusable: Counter[str] = Counter()
        self._keys = Shelf(scratch)

    def add(self, times: Any, cells: Any, products: Any) -> None:
        """Takes Arrow arrays. An unusable label has no cell."""
        numbers = pa.array(np.arange(self.rows, self.rows + len(times)))
        keys = pa.table({"label": numbers, "label_time": times, "cell": cells, "product": products})
        self._keys.add(keys)
        self.products.update(map(str, usable(keys)["product"].unique().to_pylist()))
        self.rows += len(keys)

    def keys(self) -> Iterator[pa.Table]:
        """As the table in sql/training/stage.sql. `label` counts the rows."""
        return self._keys.tables()

    def any_in(self, period: Period, delay: timedelta) -> bool:
        """Whether the window of some label ends in the period."""
        ends = (pc.unique(window_ends(usable(keys), delay)).to_pylist() for keys in self.keys())
        return any(end and end in period for distinct in ends for end in distinct)


def usable(keys: pa.Table) -> pa.Table:
    return keys.filter(pc.is_valid(keys["cell"]))


def window_ends(keys: pa.Table, delay: timedelta) -> Any:
    """For each label, the end of the last minute that was served by its time."""
    served: Any = pc.subtract(keys["label_time"], pa.scalar(delay, pa.duration("us")))
    return pc.floor_temporal(served.cast(pa.timestamp("us")), unit="minute").cast(TIME)
