"""Three catalogs of one Trino cluster on the same files, each with another cache.

A view names its catalog, so each rival gets an Iceberg catalog of its own, with the lake's tables
and its own copy of the views.
"""

import re
import time

import psycopg

from bench.cache.proxy import SlowProxy
from bench.support.harness import Bench
from hexlake.base.errors import HexlakeError
from hexlake.base.statements import split
from hexlake.clients.trino import Trino
from hexlake.config.endpoints import ACCOUNT, CATALOG, HOST

OURS = CATALOG
STOCK = "stock"
UNCACHED = "uncached"
PAGE_BYTES = 128 * 1024

_SECONDS_FOR_COMMITS = 1.5
_SHARE_TABLES = """
    INSERT INTO iceberg_tables
        (catalog_name, table_namespace, table_name, metadata_location, iceberg_type)
    SELECT rival, table_namespace, table_name, metadata_location, iceberg_type
    FROM iceberg_tables, UNNEST(%s::TEXT[]) AS rival
    WHERE catalog_name = 'lake' AND iceberg_type IS DISTINCT FROM 'VIEW'
    ON CONFLICT (catalog_name, table_namespace, table_name) DO UPDATE
    SET metadata_location = excluded.metadata_location
    WHERE iceberg_tables.metadata_location <> excluded.metadata_location"""


def configure(bench: Bench, proxy: SlowProxy, megabytes: int) -> None:
    """For Trino's next start. All three read through the proxy."""
    schema = bench.schema()
    name = "catalogs/trino-catalog.properties"
    lake = schema.project.render(name, schema.stack.endpoints.placeholders())
    shipped = dict(line.split("=", 1) for line in re.findall(r"(?m)^\w.*", lake))
    shipped["s3.endpoint"] = f"http://127.0.0.1:{proxy.server_address[1]}"
    plain = {key: value for key, value in shipped.items() if not key.startswith("cache.")}
    plain["connector.name"] = "iceberg"
    del plain["fs.memory-cache.ttl"]  # Trino's own cache takes the place of that one
    stock_cache = {
        "fs.cache.enabled": "true",
        "fs.cache.directories": "${ENV:CACHE_DIRECTORY}-stock",
        "fs.cache.max-sizes": f"{megabytes}MB",
        "fs.cache.page-size": f"{PAGE_BYTES}B",
        # Its default of two would mean no affinity among two workers.
        "fs.cache.preferred-hosts-count": "1",
    }
    own_name = "iceberg.jdbc-catalog.catalog-name"
    files = {
        name: shipped | {"cache.max-size": f"{megabytes}MB"},
        f"catalogs/trino/{UNCACHED}.properties": plain | {own_name: UNCACHED},
        f"catalogs/trino/{STOCK}.properties": plain | stock_cache | {own_name: STOCK},
    }
    (bench.folder / "catalogs/trino").mkdir(exist_ok=True)
    for path, properties in files.items():
        (bench.folder / path).write_text("".join(f"{k}={v}\n" for k, v in properties.items()))


def share_tables(bench: Bench) -> None:
    """Gives the rivals the lake's newest commits, once no more of them arrive."""
    stack = bench.schema().stack
    with psycopg.connect(
        host=HOST,
        port=stack.endpoints.ports["postgres"],
        user=stack.project.settings.catalog.user,
        password=stack.credentials.catalog_secret(),
        dbname=ACCOUNT,
        autocommit=True,
    ) as catalog:
        time.sleep(_SECONDS_FOR_COMMITS)
        while catalog.execute(_SHARE_TABLES, [[STOCK, UNCACHED]]).rowcount:
            time.sleep(_SECONDS_FOR_COMMITS)


def connect(bench: Bench, catalog: str) -> Trino:
    client = Trino(bench.schema().stack.endpoints, "hexlake")
    client.execute(next(split(f"USE {catalog}.hexlake"))).records()
    return client


def copy_views(bench: Bench, catalog: str) -> None:
    """A view that needs one which is not there yet is tried again after the others."""
    client = connect(bench, catalog)
    missing = bench.query(
        "SELECT table_name, view_definition FROM information_schema.views "
        "WHERE table_schema = 'hexlake'"
    )
    while missing:
        failures = []
        for name, query in missing:
            own = query.replace(f'"{OURS}".', f'"{catalog}".')
            try:
                client.execute(next(split(f"CREATE OR REPLACE VIEW {name} AS {own}"))).records()
            except HexlakeError as error:
                failures.append(((name, query), error))
        if len(failures) == len(missing):
            raise failures[0][1]
        missing = [view for view, _ in failures]
