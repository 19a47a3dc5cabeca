"""The part that both scripts share: each actor's last cell of a minute, and the cells around it."""

from itertools import repeat
from typing import Any, NamedTuple

import h3.api.numpy_int as h3
import numpy as np
import pyarrow as pa
import pyarrow.csv

RINGS = (0, 1, 2, 3, 4, 5, 10, 15, 20)
WINDOWS = (1, 2, 4, 8, 16, 32)
_RESOLUTION = 9


class Counts(NamedTuple):
    """One count each. `source` is a row of `disks`."""

    minute: Any
    source: Any

    #: Every cell in reach, in ascending order.
    cells: Any

    #: For each cell with a count, the places in `cells` of its largest ring, from the inside out.
    disks: Any


def ring_size(ring: int) -> int:
    """Away from pentagons, which these scripts do not handle."""
    return 3 * ring * (ring + 1) + 1


def read_counts(path: str) -> Counts:
    names = ["timestamp", "latitude", "longitude", "vehicle_id"]
    table = pyarrow.csv.read_csv(
        path, convert_options=pyarrow.csv.ConvertOptions(include_columns=names)
    )
    seconds = np.asarray(table["timestamp"].cast(pa.int64()))
    lat, lng, actor = (np.asarray(table[name]) for name in names[1:])
    is_placed = (abs(lat) <= 90) & (abs(lng) <= 180) & ((lat != 0) | (lng != 0))
    seconds, lat, lng, actor = (each[is_placed] for each in (seconds, lat, lng, actor))
    cell = np.fromiter(map(h3.latlng_to_cell, lat.data, lng.data, repeat(_RESOLUTION)), np.int64)

    order = np.lexsort((cell, seconds, actor))
    minute, actor, cell = seconds[order] // 60, actor[order], cell[order]
    is_last = np.append((minute[1:] != minute[:-1]) | (actor[1:] != actor[:-1]), True)
    sources, source = np.unique(cell[is_last], return_inverse=True)
    around = np.stack([h3.grid_disk(each, RINGS[-1]) for each in sources]).astype(np.int64)
    cells = np.sort(np.asarray(pa.array(around.ravel()).unique()))
    return Counts(minute[is_last], source, cells, np.searchsorted(cells, around))
