"""The Flink cluster for short queries. Its gateway sets sessions up, and warms the cluster."""

import time
from contextlib import suppress
from typing import Any

from hexlake.base.errors import HexlakeError
from hexlake.base.statements import split
from hexlake.base.templates import SqlFragment
from hexlake.clients.flink_gateway import Gateway as GatewayClient
from hexlake.clients.flink_gateway import Session
from hexlake.config.placeholders import catalog_options
from hexlake.services.flink import FlinkCluster, Gateway, JobManager, TaskManager
from hexlake.services.service import Service, Surroundings

QUERIES = FlinkCluster(
    "short-queries", "gateway-config/short-query", "query-", 10, ("hexlake-flink-queries.jar",)
)
GATEWAY = "query-gateway"

_CATALOGS = {
    False: "io.hexlake.flink.lake.SharedJdbcCatalog",
    True: "org.apache.iceberg.rest.RESTCatalog",
}
_WARM_UP_ROUNDS = 10
_CONSTANTS = "(SELECT * FROM (VALUES (1, 9), (1, 9)) AS t (layout_version, resolution))"

# The gateway looks at the cluster's slots this often.
_SECONDS_TO_SEE_SLOTS = 0.5


def query_services(around: Surroundings, cluster: FlinkCluster = QUERIES) -> list[Service]:
    return [
        QueryJobManager("jobmanager", around, cluster),
        QueryTaskManager("taskmanager", around, cluster),
        QueryGateway("gateway", around, cluster),
    ]


class QueryJobManager(JobManager):
    main_class = "io.hexlake.queries.jobmanager.QueryJobManager"


class QueryTaskManager(TaskManager):
    main_class = "io.hexlake.queries.taskmanager.QueryTaskManager"


class QueryGateway(Gateway):
    def config(self) -> dict[str, Any]:
        values = {
            "catalog_options": catalog_options(self.project, self.endpoints),
            "shared_catalog_class": _CATALOGS[self.project.settings.catalog.is_rest],
        }
        statements = self.project.statements("sql/queries/session.sql", values)
        return {**super().config(), "hexlake.session.statements": [s.text for s in statements]}

    def is_healthy(self) -> bool:
        slots = (self.probe(self.manager, "/overview") or {}).get("slots-total")
        return bool(slots) and super().is_healthy()

    def initialise(self) -> None:
        time.sleep(_SECONDS_TO_SEE_SLOTS)
        with GatewayClient(self.endpoints, self.name).session() as session:
            values = {"warm_up_table": SqlFragment(_small_table(session))}
            statements = self.project.statements("sql/queries/warm_up.sql", values)
            session.run(statements * _WARM_UP_ROUNDS)


def _small_table(session: Session) -> str:
    for row in session.run(list(split("SHOW DATABASES"))):
        table = "`{}`.schema_info".format(row["database name"].replace("`", "``"))
        with suppress(HexlakeError):
            session.run(list(split(f"DESCRIBE {table}")))
            return table
    return _CONSTANTS
