"""Looks up the newest features in the online store.

with Client.from_project() as client:
    found = client.lookup((52.52, 13.40), "economy")
    if found.demand.status is Status.OK:
        print(found.demand.values["ring2_8min"])
"""

import math
import struct
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from numbers import Integral
from typing import Any, Self

import h3.api.basic_int as h3
from psycopg import sql

from hexlake.base.default_features import RINGS, SIDES, WINDOWS
from hexlake.clients.postgres import OnlineStoreError, explained
from hexlake.clients.postgres_pool import Pool

__all__ = ["FEATURES", "Client", "Features", "OnlineStoreError", "Place", "Side", "Status"]

#: The names of the default features, in their order. `Client.features` has those of a schema.
FEATURES = tuple(f"ring{ring}_{window}min" for ring in RINGS for window in WINDOWS)

#: A latitude and a longitude, or a cell as a number or as text.
Place = tuple[float, float] | int | str

# Each row says which feature set it is of, so that no value can get the name of another.
_LOOKUP = """
    SELECT ({version}), status, window_end, packed, ({late_share})
    FROM {schema}.lookup_packed(%s::BIGINT[], %s::TEXT[]) AS answer
"""
_LATE_SHARE = """
    SELECT late_share FROM {schema}.late_shares
    WHERE side = answer.side AND status IN ('ok', 'stale')
"""
_VERSION = "SELECT version FROM {schema}.feature_set"
_DESCRIPTION = "SELECT version, sides, features FROM {schema}.feature_set"
_SERVED = "SELECT side, status, window_end, NULL, late_share FROM {schema}.served_minutes"

# A store that version 0.1.0 wrote has the default features, no table that describes them, and no
# late shares.
_IS_DESCRIBED = "SELECT TO_REGCLASS({table}) IS NOT NULL"
_HAS_LATE_SHARES = "SELECT TO_REGCLASS({view}) IS NOT NULL"

# What a call may take if the client was given no timeout.
_USUAL_SECONDS = 10
_SECONDS_PER_PLACE = 0.002

# How the store writes NULL.
_NAN = struct.pack(">f", math.nan)


class Status(StrEnum):
    OK = "ok"

    #: The minute's events have changed since its features were computed, by more than a tolerated
    #: share of late ones.
    STALE = "stale"

    #: The whole side has had no event for some minutes.
    SILENT = "silent"

    #: No minute within the time to live has been published.
    EXPIRED = "expired"

    #: The product was never seen, or the place is outside the service area.
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Side:
    status: Status
    window_end: datetime | None

    #: By name. All for `ok`, and for `stale` where the cell has a row; otherwise empty. A mean of
    #: no value is None, and so is a feature that the side lacks or that is not known.
    values: Mapping[str, float | None]

    #: The largest share of a window's events that came late, and that the values lack. It is None
    #: unless the status is `ok`, or `stale` for this reason.
    late_share: float | None = None


@dataclass(frozen=True)
class Features:
    cell: int
    product: str
    demand: Side
    supply: Side

    #: By name: demand, supply, and the sides that the schema declares.
    sides: Mapping[str, Side] = field(default_factory=dict)


@dataclass(frozen=True)
class _Layout:
    """What the rows of a lookup mean, as long as they have this version."""

    query: bytes
    version: str | bool
    sides: tuple[str, ...]
    features: tuple[str, ...]

    def side(
        self, status: str, window_end: datetime | None, packed: bytes | None, share: float | None
    ) -> Side:
        values: Sequence[float | None] = ()
        if packed:
            values = numbers = struct.unpack(f">{len(self.features)}f", packed)
            if _NAN in packed:
                values = [None if math.isnan(number) else number for number in numbers]
        return Side(
            Status(status),
            window_end and window_end.astimezone(UTC),
            dict(zip(self.features, values, strict=bool(packed))),
            share,
        )


class Client:
    """Threads may share one. It opens connections as they need them, and again after a failure."""

    def __init__(
        self,
        address: str,
        schema: str = "hexlake",
        *,
        connections: int = 8,
        timeout: float | None = None,
    ) -> None:
        """`address` is a PostgreSQL URL or connection string. libpq's variables fill its gaps.

        `timeout` is the most seconds that a call may take, waiting for one of the `connections`
        included. Without it, that is 10 s and 2 ms for each place.
        """
        if connections < 1 or not (timeout is None or 0 < timeout <= 86_400):
            raise ValueError(
                "Give at least one connection, and a timeout above 0 and within a day."
            )
        self._pool, self._schema, self._timeout = Pool(address, connections), schema, timeout
        deadline = self._deadline()
        try:
            [(resolution,)] = self._query(self._composed("SELECT {schema}.resolution()"), deadline)
            if resolution is None:
                raise OnlineStoreError(
                    f"The first `hexlake publish start` of the schema {schema} has not finished."
                )
            self._layout = self._read_layout(deadline)
        except OnlineStoreError:
            self.close()
            raise
        self.resolution: int = resolution

    @property
    def features(self) -> tuple[str, ...]:
        """The names of the values, as of the last lookup."""
        return self._layout.features

    @classmethod
    def from_project(
        cls, schema: str | None = None, *, connections: int = 8, timeout: float | None = None
    ) -> Self:
        """For the store and schema that the `hexlake` command would use in this folder."""
        # Only here does the client need the rest of the program, and its dependencies.
        try:
            from hexlake.config.project import Project
            from hexlake.services.online_addresses import reader_address
            from hexlake.services.stack import Stack
        except ModuleNotFoundError as error:
            raise OnlineStoreError(
                "from_project needs the whole program. With the client alone, give the store's "
                'address, as in Client("postgresql://...", schema).'
            ) from error

        project = Project.find(schema)
        address = reader_address(Stack(project))
        return cls(address, project.settings.schema, connections=connections, timeout=timeout)

    def lookup(self, place: Place, product: str = "any") -> Features:
        """Raises ValueError for a place that is none, and OnlineStoreError."""
        return self.lookup_many([place], product)[0]

    def lookup_many(
        self, places: Iterable[Place], product: str | Iterable[str] = "any"
    ) -> list[Features]:
        """In one call, and for one minute of each side. Takes one product, or one for each."""
        cells = [self._cell(place) for place in places]
        products = [product] * len(cells) if isinstance(product, str) else list(product)
        if len(products) != len(cells):
            raise ValueError(f"Got {len(cells)} places and {len(products)} products.")
        # PostgreSQL takes no NUL. No product is empty, so that gives `unknown`.
        parameters = [cells, ["" if "\0" in p else p for p in products]]
        layout, deadline = self._layout, self._deadline(len(cells))
        rows = self._query(layout.query, deadline, parameters)
        while rows and rows[0][0] != layout.version:
            layout = self._layout = self._read_layout(deadline)
            rows = self._query(layout.query, deadline, parameters)
        answers = (layout.side(*row[1:]) for row in rows)
        found = []
        for cell, name in zip(cells, products, strict=True):
            sides = {side: next(answers) for side in layout.sides}
            found.append(Features(cell, name, sides["demand"], sides["supply"], sides))
        return found

    def served(self) -> dict[str, Side]:
        """For each side that has had an event, the minute that lookups give, without values."""
        rows = self._query(self._composed(_SERVED), self._deadline())
        return {side: self._layout.side(*rest) for side, *rest in rows}

    def close(self) -> None:
        self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read_layout(self, deadline: float) -> _Layout:
        [(has_shares,)] = self._query(self._composed(_HAS_LATE_SHARES), deadline)
        lookup = _LOOKUP.replace("{late_share}", _LATE_SHARE if has_shares else "NULL")
        if not self._query(self._composed(_IS_DESCRIBED), deadline)[0][0]:
            query = self._composed(lookup.replace("{version}", _IS_DESCRIBED))
            return _Layout(query, False, SIDES, FEATURES)
        [(version, sides, features)] = self._query(self._composed(_DESCRIPTION), deadline)
        query = self._composed(lookup.replace("{version}", _VERSION))
        return _Layout(query, version, tuple(sides), tuple(features))

    def _composed(self, query: str) -> bytes:
        table, view = (
            sql.Identifier(self._schema, name).as_string()
            for name in ("feature_set", "late_shares")
        )
        schema = sql.Identifier(self._schema)
        return sql.SQL(query).format(schema=schema, table=table, view=view).as_bytes()

    def _cell(self, place: Place) -> int:
        if isinstance(place, float):
            raise ValueError(f"{place} is no place. Give a latitude and a longitude as one pair.")
        if not isinstance(place, str | int | Integral):
            lat, lng = place
            if not (abs(lat) <= 90 and abs(lng) <= 180):
                raise ValueError(
                    f"({lat}, {lng}) is no place. Give a latitude from -90 to 90, then a longitude "
                    "from -180 to 180."
                )
            return int(h3.latlng_to_cell(lat, lng, self.resolution))
        cell = _number(place) if isinstance(place, str) else int(place)
        if not (0 < cell < 2**63 and h3.is_valid_cell(cell)):
            raise ValueError(f"{place!r} is no H3 cell.")
        if (resolution := h3.get_resolution(cell)) != self.resolution:
            raise ValueError(
                f"The cell {place} has resolution {resolution}, but the features have "
                f"{self.resolution}."
            )
        return cell

    def _deadline(self, places: int = 0) -> float:
        return time.monotonic() + (self._timeout or _USUAL_SECONDS + places * _SECONDS_PER_PLACE)

    def _query(
        self, query: bytes, deadline: float, parameters: Sequence[object] = ()
    ) -> list[tuple[Any, ...]]:
        with explained(self._schema):
            return self._pool.query(query, parameters, deadline)


def _number(text: str) -> int:
    """A cell has 15 hexadecimal digits, or 18 decimal ones. Anything else gives 0."""
    try:
        return int(text, 10 if len(text) > 16 and text.isdecimal() else 16)
    except ValueError:
        return 0
