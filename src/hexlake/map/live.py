"""Answers the live map from the lake, one feature and one minute or hexagon at a time."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from threading import Condition
from typing import Any, TypeVar

import h3.api.basic_int as h3
from cachetools import TTLCache, cached

from hexlake.base.errors import HexlakeError, UsageError
from hexlake.base.period import Period, minute_start
from hexlake.config.project import Project
from hexlake.lake.live_jobs import active_stream
from hexlake.lake.schema import Schema
from hexlake.lake.stream_frontier import complete_through
from hexlake.map import questions
from hexlake.map.box import Box
from hexlake.map.description import coarse_hexagons, coverage_of, describe, minute_of, outline
from hexlake.map.news import Span, merged, minute_to_follow, staleness
from hexlake.map.reading import Covered, Place, read_feature
from hexlake.services.stack import Stack

_T = TypeVar("_T")


class LiveMap:
    """All viewers share what it knows of the schema, which it keeps for some seconds."""

    def __init__(self, project: Project, feed_troubles: Callable[[Schema], Iterable[str]]) -> None:
        self._project = project
        self._open = _kept(self._open_schema, seconds=10)
        self._about = _kept(self._read_about, seconds=60)
        self._spans = _kept(self._read_spans, seconds=3)
        self._hour = _kept(self._read_hour, seconds=30)
        self._start = _kept(self._read_start, seconds=10)
        self._troubles = _kept(lambda: list(feed_troubles(self._open()[0])), seconds=10)

    def news(self) -> dict[str, Any]:
        spans, now = self._spans(), time.time() / 60
        newest = {side: max(last for _, last in own) for side, own in spans.items()}
        return {
            "about": self._about(self._edition(), self._open()[0].record),
            "spans": merged(span for own in spans.values() for span in own),
            "newest": minute_to_follow(newest, now),
            "remarks": [*staleness(newest, now, self._start()), *self._troubles()],
        }

    def frame(self, asked: questions.Frame) -> dict[str, Any]:
        schema, finest = self._open()
        resolution = resolution_for(asked.box, finest)
        place = Place(finest, resolution, box=asked.box.widened(1, resolution))
        covered = self._covered([asked.minute])
        found = read_feature(schema, asked, place, covered)
        hexagons = sorted({hexagon for _, _, hexagon in found})
        note = f"The map shows {coarse_hexagons(resolution, finest)}. Zoom in for more detail."
        return {
            "hexagons": list(map(h3.int_to_str, hexagons)),
            "values": {
                s: [found.get((s, asked.minute, h)) for h in hexagons] for s in schema.sides
            },
            "coverage": {s: coverage_of(covered.get((s, asked.minute))) for s in schema.sides},
            "note": note * (resolution < finest),
        }

    def history(self, asked: questions.History) -> dict[str, Any]:
        schema, finest = self._open()
        cell, minutes = questions.cell_of(asked.hexagon), asked.minutes
        if cell is None or h3.get_resolution(cell) > finest:
            raise UsageError(f"{asked.hexagon} is no hexagon of resolution {finest} or less.")
        covered = self._covered(minutes)
        found = read_feature(schema, asked, Place(finest, h3.get_resolution(cell), cell), covered)
        return {
            "values": {s: [found.get((s, m, cell)) for m in minutes] for s in schema.sides},
            "coverage": {
                s: [coverage_of(covered.get((s, m))) for m in minutes] for s in schema.sides
            },
        }

    def outlines(self, asked: questions.Outlines) -> list[object]:
        """None for a text that names no cell."""
        return [cell and outline(cell) for cell in map(questions.cell_of, asked.hexagons)]

    def _edition(self) -> int:
        """How many minutes the sides have. What was read before that changed is not used."""
        return sum(last - first + 1 for own in self._spans().values() for first, last in own)

    def _covered(self, minutes: Sequence[int]) -> Covered:
        hours, edition = {(minute - 1) // 60 for minute in minutes}, self._edition()
        rows = (row for hour in hours for row in self._hour(edition, hour))
        keyed = {(row["side"], minute_of(row["window_end"])): row for row in rows}
        return {key: row for key, row in keyed.items() if key[1] in minutes}

    def _open_schema(self) -> tuple[Schema, int]:
        """With its resolution. The services may have come back on other ports."""
        schema = Schema(Stack(self._project))
        if not schema.stack.is_there("trino"):
            raise HexlakeError("Trino is not running. `hexlake up` starts it.")
        return schema, schema.require().resolution

    def _read_about(self, *_editions: object) -> dict[str, Any]:
        schema = self._open()[0]
        rows = schema.run_file("sql/map/series.sql")
        return describe(schema, {(r["side"], r["product"]): r["events"] for r in rows})

    def _read_spans(self) -> dict[str, list[Span]]:
        schema = self._open()[0]
        streamed = complete_through(schema)
        spans: dict[str, list[Span]] = {side: [] for side in schema.sides}
        for row in schema.run_file("sql/map/spans.sql"):
            last = row["last_window"] or streamed.get(row["side"])
            if row["side"] in spans and last and row["first_window"] <= last:
                spans[row["side"]].append((minute_of(row["first_window"]), minute_of(last)))
        return {side: own for side, own in spans.items() if own}

    def _read_start(self) -> float | None:
        """When the stream that is running began, in minutes."""
        with suppress(HexlakeError):  # it is among the feed's troubles
            if job := active_stream(self._open()[0]):
                return float(job["start-time"]) / 60_000
        return None

    def _read_hour(self, _edition: int, hour: int) -> list[dict[str, Any]]:
        period = Period(minute_start(60 * hour), minute_start(60 * hour + 60))
        return self._open()[0].run_file("sql/map/minutes.sql", **period.placeholders())


def resolution_for(box: Box, finest: int) -> int:
    fitting = (
        resolution
        for resolution in range(finest + 1)
        if box.square_km / h3.average_hexagon_area(resolution) <= questions.HEXAGONS_IN_VIEW
    )
    return max(fitting)


def _kept(read: Callable[..., _T], seconds: float) -> Callable[..., _T]:
    """Viewers who ask at the same time wait for one reading."""
    return cached(TTLCache(maxsize=100, ttl=seconds), condition=Condition())(read)
