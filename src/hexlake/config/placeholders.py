"""The values of placeholders that follow from the project alone."""

import re

from hexlake.base.templates import SqlFragment, Value, sql_options
from hexlake.config.endpoints import Endpoints
from hexlake.config.feature_set import FeatureSet
from hexlake.config.kafka_options import connector_options
from hexlake.config.project import Project
from hexlake.config.settings import Settings
from hexlake.config.topic_options import topic_options

_OPTION_OR_COMMENT = re.compile(r"--.*|((?:'[^']*')+ *= *(?:'[^']*')+)")
_STATE_BACKENDS = {"heap": "hashmap", "rocksdb": "rocksdb"}


def catalog_options(project: Project, endpoints: Endpoints) -> SqlFragment:
    """Those of Flink's catalog, for whatever reaches the lake without its CREATE statement.

    They are on one line, so that the lines of a statement that takes them keep their numbers.
    """
    statements = project.statements("catalogs/flink-catalog.sql", endpoints.placeholders())
    found = [m for statement in statements for m in _OPTION_OR_COMMENT.findall(statement.text)]
    return SqlFragment(", ".join(option for option in found if option))


def setting_placeholders(settings: Settings) -> dict[str, Value]:
    return {
        "schema": settings.schema,
        "resolution": settings.resolution,
        "kafka_options": sql_options(connector_options(settings.kafka)),
        "allowed_lateness_ms": round(1000 * settings.allowed_lateness_seconds),
        "idle_time_ms": round(1000 * settings.idle_seconds),
        "parallelism": settings.parallelism,
        "state_backend": _STATE_BACKENDS[settings.state_backend],
    }


def side_placeholders(settings: Settings, features: FeatureSet, side: str) -> dict[str, Value]:
    feed, fields = settings.feed(side), settings.measure_fields(side)
    return {
        "topic": settings.topic(side),
        "kafka_options": sql_options(topic_options(settings, side)),
        **{f"{part}_field": path for part, path in feed.paths().items()},
        "timezone": feed.timezone,
        "filter": SqlFragment(feed.filter.strip() or "TRUE"),
        "measure_fields": [
            {"name": measure.name, "field": fields.get(measure.name, ""), "equals": measure.equals}
            for measure in features.measures_of(side)
        ],
    }
