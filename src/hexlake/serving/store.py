"""One schema's part of the online store, as the publisher's account sees it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import sql
from psycopg.rows import DictRow, dict_row

from hexlake.base.errors import HexlakeError
from hexlake.base.templates import Value
from hexlake.clients.postgres import explained
from hexlake.config.endpoints import ONLINE
from hexlake.config.feature_set import FeatureSet
from hexlake.lake.schema import Schema, SchemaInfo
from hexlake.services.online_addresses import publisher_address
from hexlake.serving.descriptions import description_placeholders, version
from hexlake.serving.placeholders import publishing_placeholders
from hexlake.serving.product_keys import product_key

LAYOUT_VERSION = 4


class Store:
    """Get one from `opened`."""

    def __init__(self, schema: Schema, connection: psycopg.Connection[DictRow]) -> None:
        self._schema = schema
        self.connection = connection

    def run(self, name: str, **values: Value) -> list[dict[str, Any]]:
        """Runs a file of sql/online/, and returns the rows of its first statement."""
        placeholders = self._schema.placeholders(
            **publishing_placeholders(self._schema),
            layout_version=LAYOUT_VERSION,
            version=version(self._schema.features),
            **values,
        )
        text = self._schema.project.render_sql(f"sql/online/{name}.sql", placeholders)
        cursor = self.connection.execute(text.encode())
        return cursor.fetchall() if cursor.description else []

    def publisher(self) -> dict[str, Any] | None:
        """What the last run began with. None where nothing has been published."""
        if not self._one("SELECT TO_REGCLASS('publisher') AS found")["found"]:
            return None
        row = self._one("SELECT * FROM publisher")
        if row["layout_version"] > LAYOUT_VERSION:
            raise HexlakeError("The online store was written by a newer program. Upgrade Hexlake.")
        return row

    def served(self) -> dict[str, dict[str, Any]]:
        """By side, the minute that lookups give."""
        return {row["side"]: row for row in self.run("served")} if self.publisher() else {}

    def is_outdated(self) -> bool:
        """Whether a new run needs `install` first."""
        return self._layout() < LAYOUT_VERSION

    def _layout(self) -> int:
        """0 where there is no store."""
        return int((self.publisher() or {}).get("layout_version", 0))

    def has_feature_set(self) -> bool:
        """Whether lookups have the sides and names that the schema has now."""
        if (layout := self._layout()) < 2:
            # The first layout had only the default features.
            return layout == 1 and self._schema.features == FeatureSet()
        return bool(
            self._one("SELECT * FROM feature_set")["version"] == version(self._schema.features)
        )

    def install(self) -> None:
        """Creates or renews the tables and functions. No job may be writing, but lookups go on."""
        with self.connection.transaction():
            fits = self.has_feature_set()  # refuses a newer layout
            if 0 < self._layout() < 3:
                self.run("migrations/3")
            self.run("tables")
            self.run("publishing")
            self._install_lookups(with_types=not fits)

    def _install_lookups(self, *, with_types: bool) -> None:
        if with_types:
            self.run("feature_set")
        self._describe()
        self.run("lookup")
        self.run("blocks")
        self.run("access")

    def _describe(self) -> None:
        self.run("describe_features", **description_placeholders(self._schema.record))

    def next_run(self) -> int:
        return int(self.run("next_run")[0]["run"])

    def begin_run(
        self,
        run: int,
        info: SchemaInfo,
        revision: int,
        refilled_at: int,
        newest: list[dict[str, Any]],
        products: list[dict[str, Any]],
    ) -> None:
        """From now on, only this run's minutes come to be served. Lookups go on meanwhile."""
        with self.connection.transaction():
            if self.has_feature_set():
                self._describe()
            else:
                self._install_lookups(with_types=True)
            before = self.publisher()
            if not before or SchemaInfo(before["resolution"], before["service_area"]) != info:
                self._write_area(info)
            self.run(
                "begin_run",
                run=run,
                resolution=info.resolution,
                service_area=info.service_area,
                revision=revision,
                refilled_at_ms=refilled_at,
                newest=json.dumps(newest),
                products=json.dumps(
                    [row | {"product": product_key(row["product"])} for row in products]
                ),
            )

    def _write_area(self, info: SchemaInfo) -> None:
        from hexlake.config.area_cells import area_cells  # slow to import

        self.connection.execute("DELETE FROM area_cells")
        if info.service_area:
            text = self._schema.storage.get(info.service_area)
            with self.connection.cursor().copy("COPY area_cells FROM STDIN") as copy:
                for cell in area_cells(text.decode(), info.resolution):
                    copy.write_row([cell])

    def _one(self, query: str) -> dict[str, Any]:
        [row] = self.connection.execute(query).fetchall()
        return row


@contextmanager
def opened(schema: Schema) -> Iterator[Store]:
    address = publisher_address(schema.stack)
    with (
        explained(schema.name, schema.stack.endpoints.advice(ONLINE)),
        psycopg.connect(address, autocommit=True, row_factory=dict_row) as connection,
    ):
        connection.execute(
            sql.SQL("SET search_path = {}, pg_temp").format(sql.Identifier(schema.name))
        )
        yield Store(schema, connection)
