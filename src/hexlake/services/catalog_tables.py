"""Prepares a PostgreSQL database of the user's own to be an Iceberg catalog."""

from urllib.parse import parse_qsl

import psycopg
from psycopg.conninfo import make_conninfo

from hexlake.base.errors import HexlakeError
from hexlake.config.project import Project


def create_catalog_tables(project: Project, password: str) -> None:
    """Trino needs the two tables as it starts, and does not create them."""
    catalog = project.settings.catalog
    # The two drivers name most parameters differently, so only those that they share are kept.
    server, _, query = catalog.uri.removeprefix("jdbc:").partition("?")
    given = dict(parse_qsl(query))
    shared = {name: given[name] for name in ("sslmode", "sslrootcert", "options") if name in given}
    if "currentSchema" in given:
        shared["options"] = f"-c search_path={given['currentSchema']}"
    address = make_conninfo(
        server, user=catalog.user, password=password, connect_timeout=10, **shared
    )
    try:
        with psycopg.connect(address) as connection:
            if connection.execute("SELECT TO_REGCLASS('iceberg_tables')").fetchone() == (None,):
                connection.execute(project.read("catalogs/postgres-catalog.sql").encode())
    except psycopg.Error as error:
        raise HexlakeError(
            f"Cannot use the catalog {catalog.uri}: {str(error).splitlines()[0]}\n"
            "Check [catalog] in hexlake.toml."
        ) from error
