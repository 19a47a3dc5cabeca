"""What each engine is told about the Iceberg catalog, which is JDBC or REST."""

from hexlake.base.templates import Value, sql_options
from hexlake.config.own_services import OwnCatalog

#: On the engines' nodes, it holds the password, the token or the credential.
SECRET_VARIABLE = "CATALOG_PASSWORD"

# Connect again after PostgreSQL has been restarted, or has closed an idle connection.
_RETRIED = "57P01,57P02,57P03,57P05"


def catalog_placeholders(catalog: OwnCatalog, uri: str, warehouse: str) -> dict[str, Value]:
    flink, trino = (_rest if catalog.is_rest else _jdbc)(catalog, uri, warehouse)
    return {
        "flink_catalog": sql_options(flink),
        "trino_catalog": "\n".join(f"iceberg.{name}={value}" for name, value in trino.items()),
    }


_Options = tuple[dict[str, str], dict[str, str]]


def _jdbc(catalog: OwnCatalog, uri: str, warehouse: str) -> _Options:
    flink = {
        "catalog-impl": "io.hexlake.flink.lake.SharedJdbcCatalog",
        "uri": uri,
        "jdbc.user": catalog.user,
        "jdbc.schema-version": "V1",
        "retryable_status_codes": _RETRIED,
        "warehouse": warehouse,
    }
    trino = {
        "catalog-name": "lake",
        "driver-class": "org.postgresql.Driver",
        "connection-url": uri,
        "connection-user": catalog.user,
        "connection-password": f"${{ENV:{SECRET_VARIABLE}}}",
        "default-warehouse-dir": warehouse,
        "schema-version": "V1",
        "retryable-status-codes": _RETRIED,
    }
    return flink, {"catalog.type": "jdbc", **{f"jdbc-catalog.{k}": v for k, v in trino.items()}}


def _rest(catalog: OwnCatalog, uri: str, warehouse: str) -> _Options:
    flink = {
        "catalog-impl": "org.apache.iceberg.rest.RESTCatalog",
        "uri": uri,
        "warehouse": warehouse,
    }
    trino = {"uri": uri, "warehouse": warehouse}
    if kind := "token" if catalog.token else "credential" if catalog.credential else None:
        flink[kind] = f"env:{SECRET_VARIABLE}"
        trino |= {"security": "OAUTH2", f"oauth2.{kind}": f"${{ENV:{SECRET_VARIABLE}}}"}
    return flink, {"catalog.type": "rest", **{f"rest-catalog.{k}": v for k, v in trino.items()}}
