"""What a user wants a training set to have."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from fnmatch import fnmatchcase
from typing import NamedTuple, cast

from hexlake.base.console import first_few
from hexlake.base.errors import UsageError
from hexlake.config.feature_limits import LARGEST_RING, LONGEST_WINDOW
from hexlake.config.feature_set import Column, FeatureSet, Statistic

_LONGEST_DELAY = timedelta(days=365)

_FEATURE = re.compile(r"(?:(\w+)_(sum|mean)_)?ring(\d{1,9})_(\d{1,9})min", re.ASCII)
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^[]*\])")


class SideColumn(NamedTuple):
    side: str
    column: Column

    @property
    def name(self) -> str:
        return f"{self.side}_{self.column.name}"


@dataclass(frozen=True)
class Request:
    #: How long after its end a minute is served.
    delay: timedelta
    targets: Sequence[str] = ()

    #: Of the features' names. Without any, all features are wanted.
    patterns: Sequence[str] = ()
    as_served: bool = False

    def __post_init__(self) -> None:
        if not timedelta(0) <= self.delay <= _LONGEST_DELAY:
            raise UsageError("--delay must be between 0s and 1y.")

    def chosen(self, names: Sequence[str]) -> list[str]:
        """Those that a pattern matches. Refuses a pattern that matches none."""
        found: set[str] = set()
        for pattern in _listed(self.patterns) or ["*"]:
            if not (matches := [name for name in names if fnmatchcase(name, pattern)]):
                raise UsageError(
                    f"--columns '{pattern}' matches no feature. Their names begin with a side, "
                    f"as in {first_few(list(names), 3)}."
                )
            found.update(matches)
        return [name for name in names if name in found]

    def target_columns(self, features: FeatureSet) -> list[SideColumn]:
        return list(dict.fromkeys(_target(name, features) for name in _listed(self.targets)))


def _listed(texts: Iterable[str]) -> list[str]:
    parts = (part.strip().lower() for text in texts for part in _COMMA_OUTSIDE_BRACKETS.split(text))
    return [part for part in parts if part]


def _target(name: str, features: FeatureSet) -> SideColumn:
    for side in features.sides:
        match = name.startswith(f"{side}_") and _FEATURE.fullmatch(name, len(side) + 1)
        if not match or match[1] not in (None, *(m.name for m in features.measures_of(side))):
            continue
        ring, window = int(match[3]), int(match[4])
        if ring > LARGEST_RING or not 1 <= window <= LONGEST_WINDOW:
            raise UsageError(
                f"--target '{name}' must have a ring of 0 to {LARGEST_RING}, and a window of 1 to "
                f"{LONGEST_WINDOW:,} minutes."
            )
        statistic = cast(Statistic, match[2] or "rate")
        return SideColumn(side, Column(match[1] or "", statistic, ring, window))
    examples = [f"{side}_ring1_10min" for side in features.sides]
    examples += [f"{m.sides[0]}_{m.name}_mean_ring1_10min" for m in features.measures]
    raise UsageError(
        f"--target '{name}' names no feature of this schema. With any ring and window, it has "
        f"{', '.join(examples)}."
    )
