"""Foresees the verdicts of sql/pipeline/checked_records.sql, which has the last word."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

import h3.api.basic_int as h3
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hexlake.base.names import LONGEST_NAME
from hexlake.config.namespaces import Policy
from hexlake.config.service_area import ServiceArea
from hexlake.reading.arrays import Array, compute, each_once
from hexlake.reading.parsing import NO_TIME, as_micros
from hexlake.reading.places import cells_of

_FURTHEST_AHEAD = timedelta(minutes=5)

_Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Judge:
    resolution: int
    area: ServiceArea | None
    policy: Policy
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    def reasons(self, batch: pa.Table) -> Array:
        """For each record the first reason to reject it, if there is one."""
        times = np.asarray(compute.fill_null(batch["event_time"], NO_TIME))
        lat, lng = np.asarray(batch["lat"]), np.asarray(batch["lng"])
        has_place = (abs(lat) <= 90) & (abs(lng) <= 180) & ((lat != 0) | (lng != 0))
        products = batch["product"].combine_chunks().fill_null("any")
        oldest, choices = each_once(products, self._oldest_accepted)
        failures = {
            "bad_time": times == NO_TIME,
            "future_time": times > as_micros(self.now + _FURTHEST_AHEAD),
            "bad_coordinates": ~has_place,
            "outside_area": self._is_outside(lat, lng, has_place),
            "bad_product": _is_no_name(products),
            "bad_actor": _is_no_name(batch["actor_id"]),
            "too_old": times < np.array(oldest)[choices],
            "blocked": np.asarray(
                compute.is_in(products, pa.array(self.policy.blocked, pa.string()))
            ),
        }
        first = np.select(list(failures.values()), range(len(failures)), len(failures))
        found: Any = pa.array([*failures, None], pa.string()).take(first)
        reasons: Array = compute.coalesce(batch["problem"].combine_chunks(), found)
        return reasons

    def _oldest_accepted(self, product: object) -> int:
        limit = self.policy.namespace_of(str(product)).accept_back
        return NO_TIME if limit is None else as_micros(self.now) - limit // timedelta.resolution

    def _is_outside(
        self, lat: NDArray[np.float64], lng: NDArray[np.float64], has_place: _Mask
    ) -> _Mask:
        is_outside = np.zeros(len(lat), bool)
        if area := self.area:
            cells = pa.array(cells_of(lat[has_place], lng[has_place], self.resolution))
            inside, choices = each_once(cells, lambda cell: area.contains(*h3.cell_to_latlng(cell)))
            is_outside[has_place] = ~np.array(inside, bool)[choices]
        return is_outside


def _is_no_name(texts: Any) -> _Mask:
    is_long = compute.greater(compute.utf8_length(texts), LONGEST_NAME)
    return np.asarray(compute.or_(is_long, compute.match_substring(texts, "\0")).fill_null(False))
