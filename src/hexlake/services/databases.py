"""The Iceberg catalog and the online store. Each has a server, so that they fail apart."""

from collections.abc import Mapping
from dataclasses import replace

from hexlake.config.endpoints import ACCOUNT, ONLINE, ONLINE_READER, PUBLISHER
from hexlake.services.postgres import Postgres
from hexlake.services.service import Launch

_ONLINE_RULES = "sql/online/local_server.sql"


class CatalogDatabase(Postgres):
    group = "storage"
    default_port = 5432
    database = owner = ACCOUNT

    @property
    def password(self) -> str:
        return self.home.secrets.catalog_password

    def settings(self) -> Mapping[str, object]:
        # Iceberg's Flink sink leaves connections open if a project names Iceberg's own catalog
        # class. The catalog files have both engines connect again after this.
        return {"idle_session_timeout": "5min"}

    def first_statements(self) -> str:
        """Trino needs the catalog's two tables, and does not create them."""
        return (
            "SET log_min_error_statement = panic;\n"
            # Trino connects anew for each table of each query, and hashing its password 4,096
            # times took a seventh of its time. Nobody can guess a password of 160 random bits.
            "SET scram_iterations = 1;\n"
            f"ALTER ROLE {self.owner} PASSWORD '{self.password}';\n"
            f"{self.project.read('catalogs/postgres-catalog.sql')}"
        )


class OnlineDatabase(Postgres):
    group = database = ONLINE
    default_port = 5433
    owner = PUBLISHER

    @property
    def password(self) -> str:
        return self.home.secrets.online_password

    def settings(self) -> Mapping[str, object]:
        # Commits stay synchronous: a minute that was served must still be there after a crash.
        return {"shared_buffers": "256MB", "wal_level": "minimal", "max_wal_senders": 0}

    def launch(self) -> Launch:
        """With the rules among its files, so that a server which lacks them is restarted."""
        return replace(super().launch(), files={"rules.sql": self.project.read(_ONLINE_RULES)})

    def first_statements(self) -> str:
        return (
            "SET log_min_error_statement = panic;\n"
            f"SELECT 'CREATE ROLE {ONLINE_READER} LOGIN' "
            f"WHERE TO_REGROLE('{ONLINE_READER}') IS NULL \\gexec\n"
            f"ALTER ROLE {ONLINE_READER} PASSWORD '{self.home.secrets.online_reader_password}';\n"
            f"{self.project.read(_ONLINE_RULES)}"
        )
