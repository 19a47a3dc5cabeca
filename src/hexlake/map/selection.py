"""Chooses the minutes and hexagons of a map, so that it stays small."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hexlake.base.errors import HexlakeError
from hexlake.base.period import HOUR, MINUTE, Period, show_time
from hexlake.base.templates import Values
from hexlake.lake.schema import Schema
from hexlake.lake.summaries import summarise
from hexlake.map.box import Box
from hexlake.map.description import coarse_hexagons

#: Each takes about half a byte of the file.
MOST_VALUES = 21_600_000

#: A browser draws this many in a moment.
MOST_HEXAGONS = 20_000

# A row with fewer still takes the time and memory of this many.
_FEWEST_VALUES_IN_A_ROW = 50

_FRAMES_SAMPLED = 12
_FEWEST_FRAMES = 12
MOST_FRAMES = 1440
_STEPS_IN_MINUTES = (1, 2, 5, 10, 15, 30, 60, 180, 360, *(1440 << n for n in range(16)))

_Minute = dict[str, Any]


@dataclass(frozen=True)
class Selection:
    """The period has the windows that end after its start, up to and with its end."""

    period: Period
    box: Box
    lake_resolution: int
    resolution: int
    step_minutes: int

    #: The rows of sql/map/minutes.sql for the whole period.
    minutes: Sequence[_Minute]

    #: How many cells have a row, where some may have been missed.
    cells: int

    @property
    def shown(self) -> list[_Minute]:
        return _every(self.minutes, self.step_minutes)

    @property
    def is_whole(self) -> bool:
        return self == self.whole()

    def whole(self) -> "Selection":
        """With every minute and cell."""
        return replace(self, resolution=self.lake_resolution, step_minutes=1)

    def placeholders(self) -> Values:
        return {
            **self.period.placeholders(),
            **self.box.placeholders(),
            "lake_resolution": self.lake_resolution,
            "map_resolution": self.resolution,
            **_computed(self.shown, self.step_minutes),
        }

    def coarsening(self) -> str:
        changes = []
        if self.step_minutes > 1:
            changes.append(f"one minute in every {self.step_minutes:,}")
        if self.resolution < self.lake_resolution:
            changes.append(coarse_hexagons(self.resolution, self.lake_resolution))
        if not changes:
            return ""
        return (
            f"To stay small, the map shows {' and '.join(changes)}. "
            "A shorter period, a --bbox or `hexlake serve` gives more detail."
        )


def select(schema: Schema, asked: Period, box: Box) -> Selection:
    """Without a start, it takes the last hour that is covered."""
    lake_resolution = schema.require().resolution
    summarise(schema)
    minutes = schema.run_file("sql/map/minutes.sql", **asked.placeholders())
    if not minutes:
        where = " between --from and --to" * (asked != Period())
        raise HexlakeError(f"No minute{where} has features. `coverage` lists those that do.")
    first, last = minutes[0]["window_end"] - MINUTE, minutes[-1]["window_end"]
    period = Period(max(first, last - HOUR) if asked.start == Period().start else first, last)
    minutes = [row for row in minutes if row["window_end"] > period.start]
    frames = len({row["window_end"] for row in minutes})
    sampling = -(-frames // _FRAMES_SAMPLED)
    [extent] = schema.run_file(
        "sql/map/extent.sql",
        **period.placeholders(),
        **box.placeholders(),
        **_computed(_every(minutes, sampling), sampling),
    )
    if not extent["cells"]:
        raise HexlakeError(
            f"No cell{' in --bbox' * (box != Box())} has features from {show_time(period.start)} "
            f"to {show_time(last)} UTC. Choose another period with --from and --to."
            + " --bbox is west, south, east, north: the longitude comes first."
            * (box != Box())
        )
    values = extent["row_count"] * max(len(schema.features.features), _FEWEST_VALUES_IN_A_ROW)
    step, levels = coarsen(values, extent["cells"], frames, lake_resolution)
    resolution = lake_resolution - levels
    return Selection(period, box, lake_resolution, resolution, step, minutes, extent["cells"])


def _every(minutes: Sequence[_Minute], step: int) -> list[_Minute]:
    """Counted back from the last."""
    last = minutes[-1]["window_end"]
    return [row for row in minutes if (last - row["window_end"]) // MINUTE % step == 0]


def _computed(minutes: Iterable[_Minute], step: int) -> Values:
    """For sql/map/computed.sql."""
    seconds = defaultdict(list)
    for row in minutes:
        for product in row["computed_products"]:
            seconds[row["side"], product].append(int(row["window_end"].timestamp()))
    series = [[*key, times] for key, times in seconds.items()]
    return {"computes": bool(series), "computed": json.dumps(series), "step_minutes": step}


def coarsen(values: int, cells: int, frames: int, resolution: int) -> tuple[int, int]:
    """The step in minutes, and how many resolutions coarser. Time gives way first."""
    for levels in range(resolution + 1):
        for step in _STEPS_IN_MINUTES:
            is_small = values / step / 7**levels <= MOST_VALUES and frames / step <= MOST_FRAMES
            is_lively = step == 1 or frames / step >= _FEWEST_FRAMES
            if is_small and (
                levels == resolution or (is_lively and cells / 7**levels <= MOST_HEXAGONS)
            ):
                return step, levels
    return _STEPS_IN_MINUTES[-1], resolution
