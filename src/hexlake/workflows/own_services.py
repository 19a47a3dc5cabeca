"""Tests the connection to each service of the user's own, and looks for what it must have."""

import secrets
from collections.abc import Callable

from hexlake.base.console import plural, warn
from hexlake.base.errors import HexlakeError
from hexlake.base.statements import split
from hexlake.clients.kafka import Broker
from hexlake.clients.registry import schema_types
from hexlake.config.endpoints import OWN_ADVICE
from hexlake.config.kafka_options import KEY_VARIABLE, PASSWORD_VARIABLE
from hexlake.config.topic_options import registry_variables
from hexlake.lake.schema import Schema
from hexlake.services.install import versions
from hexlake.services.stack import Stack
from hexlake.serving.store import opened
from hexlake.stream.topics import ensure_topic

_JDBC = "org.apache.flink.connector.jdbc"

# A class of each jar that the bundle adds to Flink's lib/.
_JARS = {
    "iceberg-flink-runtime": "org.apache.iceberg.flink.FlinkCatalogFactory",
    "iceberg-aws-bundle": "software.amazon.awssdk.services.s3.S3Client",
    "hadoop-client-api": "org.apache.hadoop.conf.Configuration",
    "hadoop-client-runtime": "org.apache.hadoop.shaded.com.ctc.wstx.stax.WstxInputFactory",
    "commons-logging": "org.apache.commons.logging.Log",
    "postgresql": "org.postgresql.Driver",
    "kafka-clients": "org.apache.kafka.clients.consumer.CloseOptions",
    "flink-connector-jdbc-core": f"{_JDBC}.JdbcExecutionOptions",
    "flink-connector-jdbc-postgres": f"{_JDBC}.postgres.database.PostgresFactory",
}
_INSTALL = "`hexlake bundle DIR` writes what to install."


def check_own_services(stack: Stack, report: Callable[[str], None]) -> None:
    """Reports a line for each service, and then raises if any is not in order."""
    own = stack.project.settings.own_services()
    if own:
        stack.up()
    checks: dict[str, Callable[[Schema], str]] = {
        "s3": _s3,
        "kafka": _kafka,
        "schema_registry": _registry,
        "online": _online,
        "flink": _flink,
        "trino": _trino,
        "catalog": _catalog,
    }
    failed = []
    for name in filter(own.__contains__, checks):
        try:
            report(f"{name}: ok, {checks[name](Schema(stack))}")
        except HexlakeError as error:
            report(f"{name}: FAILED, {str(error).replace(OWN_ADVICE, '').strip()}")
            failed.append(f"[{name}] at {own[name].address}")
    if failed:
        raise HexlakeError(f"Not in order: {', '.join(failed)}. No statement was planned.")


def _s3(schema: Schema) -> str:
    key = f"checks/{secrets.token_hex(8)}"
    schema.storage.put(key, b"check")
    is_whole = schema.storage.get(key) == b"check" and key in schema.storage.keys("checks")
    schema.storage.delete(key)
    if not is_whole:
        raise HexlakeError("The store does not give back at once what was written to it.")
    return f"can write, read, list and delete in {schema.address_of('')}"


def _kafka(schema: Schema) -> str:
    broker, settings = Broker(schema.stack.endpoints), schema.project.settings
    count = len(broker.topics(seconds=10))
    for side in settings.side_names:
        if not settings.owns_topic(side):
            ensure_topic(broker, settings, side)
    return plural(count, "topic")


def _registry(schema: Schema) -> str:
    return f"takes {', '.join(schema_types(schema.project.settings.schema_registry))}"


def _online(schema: Schema) -> str:
    with opened(schema) as store:
        version = store.connection.info.server_version // 10_000
        query = "SELECT HAS_DATABASE_PRIVILEGE(CURRENT_DATABASE(), 'CREATE') AS may_create"
        [row] = store.connection.execute(query)
    if version < 14 or not row["may_create"]:
        raise HexlakeError("It needs PostgreSQL 14 or newer, and a user who may create schemas.")
    return f"PostgreSQL {version}"


def _trino(schema: Schema) -> str:
    def first(query: str) -> object:
        return next(iter(schema.trino().execute(next(split(query))).records()), {}).get("found")

    version = first("SELECT VERSION() AS found")
    if not first("SELECT 1 AS found FROM system.metadata.catalogs WHERE catalog_name = 'lake'"):
        raise HexlakeError(f"It has no catalog `lake` that this user may see. {_INSTALL}")
    try:
        first("SELECT h3_get_resolution(0) AS found")
    except HexlakeError as error:
        if "not registered" not in str(error):
            raise
        raise HexlakeError(f"It lacks plugin/h3/hexlake-trino.jar. {_INSTALL}") from error
    try:
        first("SELECT ST_POINT(0, 0) IS NULL AS found")
    except HexlakeError as error:
        raise HexlakeError("It lacks Trino's own geospatial plugin, which dbt needs.") from error
    return f"version {version}"


def _catalog(schema: Schema) -> str:
    """Through the engines, because this machine need not be able to reach it."""
    count = len(schema.run("list_schemas"))
    catalog = schema.project.statements("catalogs/flink-catalog.sql", schema.placeholders())
    with schema.stack.gateway().session() as session:
        session.run([*catalog, *split("SHOW DATABASES IN lake")])
    return f"Trino and Flink reach it, and it has {plural(count, 'schema')} of ours"


def _flink(schema: Schema) -> str:
    cluster = schema.stack.cluster()
    overview = cluster.overview()
    version = str(overview["flink-version"])
    if version.rpartition(".")[0] != versions.FLINK.rpartition(".")[0]:
        raise HexlakeError(f"It is version {version}, and the jars are for {versions.FLINK}.")
    classpath = " ".join(cluster.classpath())
    if unseen := [jar for jar in ("hexlake-flink", *_JARS) if jar not in classpath]:
        warn(f"The JobManager has no jar with the name {', '.join(unseen)}. {_INSTALL}")
    if not overview["slots-available"]:
        warn("Flink has no free slot, so jobs wait until it gets one.")
    if lacking := _lacking(schema, max(1, overview["slots-available"])):
        raise HexlakeError("\n".join([*lacking, _INSTALL]))
    return f"version {version}, {plural(overview['taskmanagers'], 'TaskManager')}, all jars"


def _lacking(schema: Schema, slots: int) -> list[str]:
    """Asks the gateway, and each free slot."""
    kafka, key = schema.project.settings.kafka, f"checks/{secrets.token_hex(8)}"
    needs = {f"class:{name}": f"lib/{jar}" for jar, name in _JARS.items()}
    needs[f"file:{schema.address_of(key)}"] = (
        "access to the bucket (plugins/s3-fs-hadoop, the s3 settings, and the keys)"
    )
    variables = {PASSWORD_VARIABLE: kafka.password, KEY_VARIABLE: kafka.key}
    variables |= registry_variables(schema.project.settings.schema_registry)
    needs |= {
        f"variable:{name}": f"the variable {name}" for name, used in variables.items() if used
    }
    values = schema.placeholders(needs=" ".join(needs), slots=slots)
    statements = schema.project.statements("sql/queries/find_missing.sql", values)
    schema.storage.put(key, b"check")
    try:
        with schema.stack.gateway().session() as session:
            rows = session.run(statements)
    except HexlakeError as error:
        if "ModuleFactory" in error.details:
            return ["The gateway lacks lib/hexlake-flink.jar."]
        if "io.hexlake" in str(error) and "ClassNotFound" in error.details:
            return ["A TaskManager lacks lib/hexlake-flink.jar."]
        raise
    finally:
        schema.storage.delete(key)
    places = {"gateway": "The gateway", "task_manager": "A TaskManager"}
    found = {
        f"{place} lacks {needs[need]}."
        for row in rows
        for column, place in places.items()
        for need in row[column].split()
    }
    return sorted(found)
