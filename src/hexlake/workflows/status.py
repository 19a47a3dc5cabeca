"""What the services, tables, stream and publisher are doing. Looking starts nothing."""

from dataclasses import dataclass, field
from typing import Any

from hexlake.base.background import in_background
from hexlake.config.endpoints import ONLINE
from hexlake.lake import feature_change
from hexlake.lake.schema import Schema, SchemaInfo
from hexlake.lake.stale_hours import stale_hours, stale_in_a_new_area
from hexlake.lake.stream_frontier import settled_ends
from hexlake.lake.summaries import summarise
from hexlake.maintenance.rounds import neglect
from hexlake.maintenance.tables import namespace_rows, own_tables, table_sizes
from hexlake.services import disk
from hexlake.services.namespace_policy import in_force
from hexlake.services.stack import Stack
from hexlake.services.status import ServiceStatus, service_statuses
from hexlake.serving.health import PublisherHealth, publisher_health
from hexlake.stream.figures import StreamHealth
from hexlake.stream.health import stream_health


@dataclass
class Status:
    """A part is None where there is none, or where its services do not run."""

    services: dict[str, ServiceStatus]
    schema: dict[str, Any] | None = None
    stream: StreamHealth | None = None
    publisher: PublisherHealth | None = None

    #: Of the disk and of upkeep.
    warnings: list[str] = field(default_factory=list)

    @property
    def has_failed_service(self) -> bool:
        return any(service.log is not None for service in self.services.values())


def read_status(stack: Stack) -> Status:
    status = Status({service.name: service for service in service_statuses(stack)})
    schema, is_own = Schema(stack), stack.endpoints.is_own
    needed = ("minio", "postgres", "trino")
    if all(is_own(name) or status.services[name].state == "running" for name in needed):
        status.schema, status.stream = _lake_status(schema)
    if ONLINE in stack.home.started_services() or is_own(ONLINE):
        status.publisher = publisher_health(schema)
    found = [disk.shortage(stack), neglect(schema) if status.stream else None]
    status.warnings = list(filter(None, found))
    return status


def _lake_status(schema: Schema) -> tuple[dict[str, Any], StreamHealth | None]:
    recorded = schema.recorded()
    if recorded is None:
        return {"name": schema.name, "exists": False}, None
    summarise(schema)
    stream = in_background(stream_health, schema)
    return _schema_status(schema, recorded), stream.result()


def _schema_status(schema: Schema, recorded: SchemaInfo) -> dict[str, Any]:
    sizes = in_background(table_sizes, schema, own_tables(schema))
    changed = recorded.service_area != schema.configured.service_area
    stale = (stale_in_a_new_area if changed else stale_hours)(schema, settled_ends(schema))
    policy, problem = in_force(schema.project, schema.storage)
    rows = namespace_rows(schema, policy, sizes.result())
    return {
        "name": schema.name,
        "exists": True,
        "resolution": recorded.resolution,
        "service_area_changed": changed,
        "feature_set_problem": feature_change.describe(schema)
        if feature_change.is_due(schema)
        else None,
        "stale_hours": {side: stale[side].features for side in schema.sides},
        "stale_counts": {side: stale[side].counts for side in schema.sides},
        "tables": sizes.result(),
        "namespaces": rows,
        "namespaces_problem": problem,
    }
