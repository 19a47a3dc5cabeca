"""A schema's tables and views, and what is recorded about it."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from hexlake.base.console import say, step
from hexlake.base.errors import HexlakeError
from hexlake.base.statements import LONGEST_LITERAL, Statement, json_batches
from hexlake.base.templates import Value, Values
from hexlake.clients.s3 import Storage
from hexlake.clients.trino import Trino, is_missing_table
from hexlake.config.feature_set import FeatureSet
from hexlake.config.own_features import has_own_features
from hexlake.config.placeholders import catalog_options, setting_placeholders, side_placeholders
from hexlake.lake.feature_placeholders import feature_placeholders
from hexlake.lake.feature_record import FeatureRecord
from hexlake.lake.sql_parts import with_parts
from hexlake.services import namespace_policy
from hexlake.services.stack import Stack

if TYPE_CHECKING:
    from hexlake.config.service_area import ServiceArea

LAYOUT_VERSION = 5

TABLES = (
    *("events", "rejected_events", "packed_counts", "features", "window_log", "loads"),
    *("expired_hours", "counts_only_marks", "rollup_log", "file_summaries"),
    *("area_names", "area_texts", "schema_info"),
)

# Each group uses only those before it.
_VIEWS = (
    ("event_minutes", "feature_counts", "loaded_spans", "counts_only_hours", "area_text", "counts"),
    ("minute_status", "loaded_minutes", "lost_minutes"),
    ("window_status", "features_on_demand", "unknown_windows"),
    ("covered_windows", "minute_spans"),
    ("coverage",),
    ("bucket_status",),
)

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

        #: As `recorded` last found it. Until then, and for a new schema, that of the settings.
        self.record = FeatureRecord(stack.project.settings.feature_set())

    @property
    def features(self) -> FeatureSet:
        return self.record.features

    @property
    def sides(self) -> tuple[str, ...]:
        return self.record.features.sides

    @cached_property
    def area(self) -> "ServiceArea | None":
        if not self.project.settings.service_area:
            return None
        from hexlake.config.service_area import ServiceArea  # slow to import

        return ServiceArea.configured(self.project.settings)

    @cached_property
    def has_own_features(self) -> bool:
        return has_own_features(self.project)

    @cached_property
    def storage(self) -> Storage:
        return self.stack.storage()

    def address_of(self, key: str) -> str:
        return f"s3://{self.project.settings.s3.bucket}/{key}"

    @property
    def configured(self) -> SchemaInfo:
        address = self.address_of(self.area.key) if self.area else ""
        return SchemaInfo(self.project.settings.resolution, address)

    @property
    def staging_key(self) -> str:
        return f"staging/{self.name}"

    def placeholders(self, **own: Value) -> dict[str, Value]:
        """The values that every SQL file may use, and the caller's `own`."""
        settings, side = self.project.settings, own.get("side")
        return {
            **self.stack.endpoints.placeholders(),
            **setting_placeholders(settings),
            **feature_placeholders(self.record),
            **(side_placeholders(settings, self.features, str(side)) if side else {}),
            "service_area": self.configured.service_area,
            "namespaces": self.address_of(namespace_policy.policy_key(self.name)),
            "staging": self.address_of(self.staging_key),
            "has_own_features": self.has_own_features,
            "catalog_options": self._catalog_options,
            **own,
        }

    @cached_property
    def _catalog_options(self) -> str:
        return catalog_options(self.project, self.stack.endpoints)

    def trino(self) -> Trino:
        return Trino(self.stack.endpoints, self.name, self.client)

    def render(self, name: str, **values: Value) -> str:
        """A file of Trino statements, filled in for people to read."""
        filled = with_parts(self.project, name, self.placeholders(**values), spread=True)
        return self.project.render_sql(name, filled, spread=True)

    def statements(self, name: str, **values: Value) -> list[Statement]:
        """Of a file for Trino."""
        filled = with_parts(self.project, name, self.placeholders(**values))
        return self.project.statements(name, filled)

    def run_file(self, name: str, **values: Value) -> list[dict[str, Any]]:
        """Runs a file of Trino statements, and returns the last one's rows."""
        return self._run_on(self.trino(), name, values)

    def keep_books(self, name: str, **values: Value) -> list[dict[str, Any]]:
        """The same for a file in sql/lake whose statements aggregate few rows."""
        trino = Trino(self.stack.endpoints, self.name, self.client, is_light=True)
        return self._run_on(trino, f"sql/lake/{name}.sql", values)

    def _run_on(self, trino: Trino, name: str, values: Values) -> list[dict[str, Any]]:
        records: list[dict[str, Any]] = []
        for statement in self.statements(name, **values):
            records = trino.execute(statement).records()
        return records

    def stream_file(self, name: str, **values: Value) -> Iterator[dict[str, Any]]:
        """The rows of a file's one query, as they come."""
        [query] = self.statements(name, **values)
        result = self.trino().execute(query)
        return (dict(zip(result.columns, row, strict=True)) for row in result.rows)

    def run(self, operation: str, **values: Value) -> list[dict[str, Any]]:
        return self.keep_books(f"operations/{operation}", **values)

    def maintain(self, operation: str, **values: Value) -> list[dict[str, Any]]:
        return self.keep_books(f"maintenance/{operation}", **values)

    def serve(self, operation: str, **values: Value) -> list[dict[str, Any]]:
        return self.keep_books(f"serving/{operation}", **values)

    def recorded(self) -> SchemaInfo | None:
        """None for a schema that is not there, or not yet whole.

        Upgrades an older layout, and refuses a newer one.
        """
        try:
            rows = self.run("read_schema_info")
        except HexlakeError as error:
            if not is_missing_table(error):
                raise
            rows = []
        if not rows:
            return None
        if rows[0]["layout_version"] > LAYOUT_VERSION:
            raise HexlakeError(
                f"The schema {self.name} has layout version {rows[0]['layout_version']}, and this "
                f"program knows {LAYOUT_VERSION}. Upgrade Hexlake."
            )
        stored = rows[0].get("feature_set")
        self.record = FeatureRecord.from_json(stored) if stored else FeatureRecord(FeatureSet())
        if rows[0]["layout_version"] < LAYOUT_VERSION:
            from hexlake.lake.upgrading import upgrade  # it builds on this module

            upgrade(self)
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

    def prepare(self, recorded: SchemaInfo | None, area_change: AreaChange) -> None:
        """Makes the schema exist, with the area of the settings. The caller holds its lock."""
        wanted = self.configured
        namespace_policy.adopt(self.project, self.storage)
        if self.area:
            self.storage.put(self.area.key, self.area.well_known_text.encode())
        if recorded is None:
            with step(f"Creating the schema {self.name}"):
                self.run_file("sql/lake/schema.sql")
                self.create_tables()
                self.create_views()
        elif recorded != wanted and not self._may_change(recorded, area_change):
            return
        if self.area or (recorded and recorded.service_area):
            self._write_area_names()
        if recorded != wanted:
            if self.area:
                self.write_area_text(wanted.service_area, self.area.well_known_text)
            record = self.record.to_json()
            self.run("write_schema_info", layout_version=LAYOUT_VERSION, feature_set=record)

    def write_record(self, record: FeatureRecord) -> None:
        self.run("write_feature_set", feature_set=record.to_json())
        self.record = record

    def has_data(self) -> bool:
        return bool(self.run("has_data")[0]["has_data"])

    def write_area_text(self, address: str, text: str) -> None:
        for position, start in enumerate(range(0, len(text), LONGEST_LITERAL)):
            part = text[start : start + LONGEST_LITERAL]
            self.run("add_area_text", address=address, position=position, part=part)

    def create_tables(self) -> None:
        self._create("tables", TABLES)

    def create_views(self) -> None:
        self._create("views", *_VIEWS)

    def _may_change(self, recorded: SchemaInfo, area_change: AreaChange) -> bool:
        wanted = self.configured
        if not self.has_data():
            return True
        if recorded.resolution != wanted.resolution:
            raise HexlakeError(
                f"The schema {self.name} holds cells of resolution {recorded.resolution}, but "
                f"the setting is {wanted.resolution}. Set HEXLAKE_RESOLUTION="
                f"{recorded.resolution}, or choose another schema with --schema."
            )
        if area_change == "ignore":
            return False
        if area_change == "adopt_unless_unset" and not wanted.service_area:
            raise HexlakeError(
                f"The schema {self.name} has a service area, but the service_area setting is "
                "empty. Set it again, or run `hexlake backfill` to drop the area."
            )
        say("The service area has changed. Stored features are stale until recomputed.")
        return True

    def _write_area_names(self) -> None:
        polygons = self.area.named_polygons() if self.area else []
        version = hashlib.sha256(json.dumps(polygons).encode()).hexdigest()[:16]
        wanted = [{"version": version, "polygons": len(polygons)}] if polygons else []
        if self.run("read_area_names") != wanted:
            self.run("clear_area_names")
            for batch in json_batches(polygons):
                self.run("add_area_names", polygons=json.dumps(batch), version=version)

    def _create(self, folder: str, *groups: Iterable[str]) -> None:
        with ThreadPoolExecutor(2) as pool:
            for names in groups:
                list(pool.map(self.run_file, [f"sql/lake/{folder}/{name}.sql" for name in names]))
