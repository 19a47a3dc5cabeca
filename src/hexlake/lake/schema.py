"""A schema's tables and views, and what is recorded about it."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from hexlake.console import say, step
from hexlake.engines.catalog import catalog_options
from hexlake.engines.statements import read_statements
from hexlake.engines.storage import Storage, address_of
from hexlake.engines.trino import Trino
from hexlake.errors import HexlakeError
from hexlake.period import Period
from hexlake.settings import SIDES
from hexlake.stack.supervisor import Stack
from hexlake.templates import SqlFragment, Value

if TYPE_CHECKING:
    from hexlake.area import ServiceArea

LAYOUT_VERSION = 1

_STATE_BACKENDS = {"heap": "hashmap", "rocksdb": "rocksdb"}
_TABLES = ("events", "rejected_events", "features", "window_log", "loads", "schema_info")
_VIEWS = ("window_status", "coverage")


#: What a writer does where the setting names another service area than the schema has.
AreaChange = Literal["adopt", "adopt_unless_unset", "ignore"]


@dataclass(frozen=True)
class SchemaInfo:
    resolution: int
    service_area: str


class Schema:
    def __init__(self, stack: Stack, client: str = "hexlake") -> None:
        """`client` labels the queries that this object sends."""
        self.stack = stack
        self.project = stack.project
        self.name = stack.project.settings.schema
        self.client = client

    @cached_property
    def area(self) -> "ServiceArea | None":
        if not self.project.settings.service_area:
            return None
        from hexlake.area import ServiceArea  # slow to import

        return ServiceArea.configured(self.project.settings)

    @cached_property
    def storage(self) -> Storage:
        return Storage(self.stack.endpoints, self.stack.home.secrets)

    @property
    def configured(self) -> SchemaInfo:
        address = address_of(self.area.key) if self.area else ""
        return SchemaInfo(self.project.settings.resolution, address)

    @property
    def staging_key(self) -> str:
        return f"staging/{self.name}"

    def placeholders(self, **overrides: Value) -> dict[str, Value]:
        """The values that every SQL file may use."""
        settings = self.project.settings
        side = str(overrides.get("side", SIDES[0]))
        feed = settings.feed(side)
        return {
            **self.stack.endpoints.placeholders(),
            **Period().until_now().placeholders(),
            "schema": self.name,
            "resolution": self.configured.resolution,
            "service_area": self.configured.service_area,
            "staging": address_of(self.staging_key),
            "catalog_options": catalog_options(self.project, self.stack.endpoints),
            "side": side,
            "features_table": "features",
            "job_name": f"hexlake {self.name} script",
            "topic": settings.topic(side),
            **{f"{part}_field": path for part, path in feed.paths().items()},
            "timezone": feed.timezone,
            "filter": SqlFragment(feed.filter.strip() or "TRUE"),
            "allowed_lateness_ms": round(1000 * settings.allowed_lateness_seconds),
            "idle_time_ms": round(1000 * settings.idle_seconds),
            "parallelism": settings.parallelism,
            "state_backend": _STATE_BACKENDS[settings.state_backend],
            # `stream start` gives these their real values.
            "clock": "wall",
            "start_offsets": "",
            "closed_before_ms": 0,
            "revision": 0,
            "sink_generation": 0,
            "checkpoints": address_of(f"scripts/{self.name}"),
            **overrides,
        }

    def trino(self) -> Trino:
        return Trino(self.stack.endpoints, self.name, self.client)

    def run_file(self, name: str, **values: Value) -> list[dict[str, Any]]:
        """Runs a file of Trino statements, and returns the last one's rows."""
        records: list[dict[str, Any]] = []
        trino = self.trino()
        for statement in read_statements(self.project, name, self.placeholders(**values)):
            records = trino.execute(statement).records()
        return records

    def run(self, operation: str, **values: Value) -> list[dict[str, Any]]:
        return self.run_file(f"sql/lake/operations/{operation}.sql", **values)

    def recorded(self) -> SchemaInfo | None:
        """None for a schema that is not there, or not yet whole. Refuses a newer layout."""
        if not self.run("find_schema_info"):
            return None
        rows = self.run("read_schema_info")
        if not rows:
            return None
        if rows[0]["layout_version"] > LAYOUT_VERSION:
            raise HexlakeError(
                f"The schema {self.name} has layout version {rows[0]['layout_version']}, and this "
                f"program knows {LAYOUT_VERSION}. Upgrade Hexlake."
            )
        return SchemaInfo(rows[0]["resolution"], rows[0]["service_area"])

    def absence(self) -> str:
        """What to tell a user who expected this schema to exist."""
        others = [row["schema_name"] for row in self.run("list_schemas")]
        choice = f"Choose another with --schema ({', '.join(others)})" if others else ""
        return (
            f"The schema {self.name} has no tables yet. "
            f"{choice or 'Run `hexlake demo`'}, or fill it with `hexlake load`."
        )

    def require(self) -> SchemaInfo:
        info = self.recorded()
        if info is None:
            raise HexlakeError(self.absence())
        return info

    def prepare(self, area_change: AreaChange) -> None:
        """Makes the schema exist and match the settings. The caller holds the schema's lock."""
        recorded, wanted = self.recorded(), self.configured
        if self.area:
            self.storage.put(self.area.key, self.area.well_known_text.encode())
        if recorded == wanted:
            return
        if recorded is None:
            self._create()
        elif self.run("has_data")[0]["has_data"]:
            if recorded.resolution != wanted.resolution:
                raise HexlakeError(
                    f"The schema {self.name} holds cells of resolution {recorded.resolution}, but "
                    f"the setting is {wanted.resolution}. Set HEXLAKE_RESOLUTION="
                    f"{recorded.resolution}, or choose another schema with --schema."
                )
            if area_change == "ignore":
                return
            if area_change == "adopt_unless_unset" and not wanted.service_area:
                raise HexlakeError(
                    f"The schema {self.name} has a service area, but the service_area setting is "
                    "empty. Set it again, or run `hexlake backfill` to drop the area."
                )
            say("The service area has changed. Stored features are stale until recomputed.")
        self.run("write_schema_info", layout_version=LAYOUT_VERSION)

    def _create(self) -> None:
        with step(f"Creating the schema {self.name}"):
            self.run_file("sql/lake/schema.sql")
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(self.run_file, _files("tables", _TABLES)))
            for view in _files("views", _VIEWS):
                self.run_file(view)


def _files(folder: str, names: Iterable[str]) -> list[str]:
    return [f"sql/lake/{folder}/{name}.sql" for name in names]
