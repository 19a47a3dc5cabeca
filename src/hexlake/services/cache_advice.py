"""Turns the shadow cache's estimates into a filter that fits the disks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hexlake.base.errors import HexlakeError
from hexlake.config.project import Project
from hexlake.services.home import Home

FILTER_FILE = "catalogs/cache-filter.json"

#: The rest is for uneven spread, copies on replicas, and the page store's own overhead.
SHARE_PLANNED = 0.8

#: Below this, nearly all of a table's pages are read once, and not worth writing.
LOWEST_HIT_RATE = 0.1

_MOST_PARTITIONS = 100_000
_LIMIT = "maxCachedPartitions"


def followed_advice(project: Project, home: Home) -> Path | None:
    """The file of the advised filter, if that is in force instead of the project's."""
    advised = home.advised_cache_filter()
    return advised if project.settings.follow_cache_advice and advised.exists() else None


def advise(tables: Iterable[Mapping[str, Any]], capacity_bytes: int) -> dict[str, Any]:
    """Takes the rows of sql/cache/tables.sql. The most hits per byte of disk go first."""
    room = planned = SHARE_PLANNED * capacity_bytes
    chosen = []
    worthy = [table for table in tables if (table["possible_hit_rate"] or 0) >= LOWEST_HIT_RATE]
    for table in sorted(worthy, key=lambda table: -table["possible_hit_rate"]):
        per_partition = table["working_set_bytes"] / table["partitions_read"]
        partitions = min(table["partitions_read"], int(room / per_partition))
        if partitions:
            chosen.append((table, partitions))
            room -= partitions * per_partition
    entries = defaultdict(list)
    for table, partitions in chosen:
        # The room that is left lets each table grow by the same factor, and no further.
        limit = min(_MOST_PARTITIONS, int(partitions * planned / (planned - room)))
        entries[table["schema_name"]].append({"name": table["table_name"], _LIMIT: limit})
    return {"databases": [{"name": name, "tables": entries[name]} for name in sorted(entries)]}


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    limit: int | None = Field(None, alias="maxCachedPartitions", ge=0)


class _Database(BaseModel):
    name: str
    tables: list[_Table]


class _Filter(BaseModel):
    databases: list[_Database]


def lay_over(
    own_filter: str, advice: Mapping[str, Any], tables: Iterable[Mapping[str, Any]]
) -> dict[str, Any]:
    """The advice decides on the tables that were read. The others stay as in the user's filter."""
    try:
        own = _Filter.model_validate_json(own_filter).model_dump(by_alias=True, exclude_none=True)
    except ValidationError as error:
        raise HexlakeError(f"{FILTER_FILE} is broken: {error.errors()[0]['msg']}.") from error
    uncached = [
        {"name": row["schema_name"], "tables": [{"name": row["table_name"], _LIMIT: 0}]}
        for row in tables
        if row["partitions_read"]
    ]
    entries: dict[str, dict[str, Any]] = defaultdict(dict)
    for database in [*own["databases"], *uncached, *advice["databases"]]:
        entries[database["name"].lower()] |= {t["name"].lower(): t for t in database["tables"]}
    return {"databases": [{"name": n, "tables": [*entries[n].values()]} for n in sorted(entries)]}
