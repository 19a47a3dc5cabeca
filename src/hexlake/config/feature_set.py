"""The rings, windows, sides and measures of a schema, and the columns that follow from them."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import product
from typing import Literal

from hexlake.base import default_features
from hexlake.base.console import plural

Statistic = Literal["rate", "sum", "mean", "count"]


@dataclass(frozen=True)
class Measure:
    """What a measure's values mean. The field that they are read from may change freely."""

    name: str
    decimals: int
    equals: str
    sides: tuple[str, ...]

    @property
    def definition(self) -> str:
        return f"equals = {self.equals!r}" if self.equals else f"decimals = {self.decimals}"


@dataclass(frozen=True)
class Column:
    """One value of a feature row. A rate has no measure."""

    measure: str
    statistic: Statistic
    ring: int
    window: int

    @property
    def name(self) -> str:
        prefix = f"{self.measure}_{self.statistic}_" if self.measure else ""
        return f"{prefix}ring{self.ring}_{self.window}min"

    @property
    def meaning(self) -> str:
        what = {
            "rate": "Mean count per cell and minute",
            "sum": f"Total of {self.measure}",
            "mean": f"Mean of {self.measure}",
            "count": f"Counted events that have {self.measure}",
        }
        return f"{what[self.statistic]}: ring {self.ring}, {self.window} min"


@dataclass(frozen=True)
class FeatureSet:
    """Every list is sorted, except that demand and supply come before the other sides."""

    rings: tuple[int, ...] = default_features.RINGS
    windows: tuple[int, ...] = default_features.WINDOWS
    sides: tuple[str, ...] = default_features.SIDES
    measures: tuple[Measure, ...] = ()

    @property
    def largest_ring(self) -> int:
        return self.rings[-1]

    @property
    def longest_window(self) -> timedelta:
        return timedelta(minutes=self.windows[-1])

    @property
    def reach_hours(self) -> int:
        """How many hours after its own the last window of an hour's events ends."""
        return (59 + self.windows[-1]) // 60

    @cached_property
    def features(self) -> tuple[Column, ...]:
        """The declared columns, which lookups, training sets and the map have."""
        return tuple(column for column in self.columns if self._is_declared(column))

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """Those of `features`: the declared ones, and the one-minute values that rollups need."""
        statistics: list[tuple[str, Statistic]] = [("", "rate")]
        for measure in self.measures:
            statistics += [(measure.name, "sum"), (measure.name, "mean"), (measure.name, "count")]
        possible = (
            Column(*statistic, ring, window)
            for statistic, ring, window in product(
                statistics, self.rings, sorted({1, *self.windows})
            )
        )
        return tuple(
            column
            for column in possible
            if self._is_declared(column) or (column.window == 1 and column.statistic != "mean")
        )

    def measures_of(self, side: str) -> list[Measure]:
        return [measure for measure in self.measures if side in measure.sides]

    def columns_of(self, side: str) -> list[Column]:
        """Those that can have a value on this side."""
        names = {"", *(measure.name for measure in self.measures_of(side))}
        return [c for c in self.columns if c.measure in names and side in self.sides]

    def differences(self, other: "FeatureSet") -> Iterator[str]:
        """A line for each setting that the other has otherwise."""
        mine, others = self._settings(), other._settings()
        for name in mine | others:
            if mine.get(name) != others.get(name):
                yield f"{name}: {mine.get(name, 'none')} -> {others.get(name, 'none')}"

    def losses(self, other: "FeatureSet") -> Iterator[str]:
        """What a schema with this set would lose by taking the other."""
        kept = {measure.name: measure.sides for measure in other.measures}
        yield from _dropped("ring", self.rings, other.rings)
        yield from _dropped("window", self.windows, other.windows)
        yield from _dropped("side", self.sides, other.sides)
        yield from _dropped("measure", [measure.name for measure in self.measures], kept)
        for measure in self.measures:
            lost = [side for side in measure.sides if side not in kept.get(measure.name, [side])]
            yield from (f"{measure.name} on {side}" for side in lost)

    def _is_declared(self, column: Column) -> bool:
        return column.window in self.windows and column.statistic != "count"

    def _settings(self) -> dict[str, str]:
        return {
            "rings": _listed(self.rings),
            "windows": _listed(self.windows),
            "sides": _listed(self.sides),
            **{
                f"measures.{m.name}": f"{m.definition} on {_listed(m.sides)}" for m in self.measures
            },
        }


def is_column_name(name: str) -> bool:
    return re.fullmatch(r"(\w+_(sum|mean|count)_)?ring\d+_\d+min", name) is not None


def in_order(sides: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(sides, key=lambda side: (side not in default_features.SIDES, side)))


def _listed(members: Iterable[object]) -> str:
    return f"[{', '.join(map(str, members))}]"


def _dropped(kind: str, before: Iterable[object], after: Collection[object]) -> Iterator[str]:
    if lost := [str(member) for member in before if member not in after]:
        yield f"the {plural(len(lost), kind).partition(' ')[2]} {', '.join(lost)}"
