"""The queries that several of the lake's statements hold, each as a placeholder."""

from hexlake.base.templates import PLACEHOLDER, SqlFragment, Value, Values
from hexlake.config.project import Project
from hexlake.lake.timelines import TIMELINES

# The file of each part, and the values that it fixes. It has all others from its statement.
_PARTS: dict[str, tuple[str, Values]] = {
    "files": ("sql/lake/summaries/files.sql", {}),
    "summary": ("sql/lake/summaries/summary.sql", {}),
    "event_summary": ("sql/lake/summaries/summary.sql", {"table": "events"}),
    "feature_summary": ("sql/lake/summaries/summary.sql", {"table": "features"}),
    "computed_rows": ("sql/map/computed.sql", {}),
    "recounted": ("sql/lake/counts/recounted.sql", {}),
    "current_counts": ("sql/lake/counts/current.sql", {}),
}


def with_parts(project: Project, name: str, values: Values, *, spread: bool = False) -> Values:
    """Adds the parts that a file names."""
    values = {"as_served": False, "is_chosen": True, **values}
    parts: dict[str, Value] = {}
    for part in {match[1] for match in PLACEHOLDER.finditer(project.read(name))} & _PARTS.keys():
        file, fixed = _PARTS[part]
        own = {**values, **fixed}
        if "table" in own:
            own |= _of_table(str(own["table"]), own["measures"])
        text = project.render_sql(
            file, with_parts(project, file, own, spread=spread), spread=spread
        )
        parts[part] = SqlFragment(text)
    return {**values, **parts}


def _of_table(table: str, measures: Value) -> Values:
    """Only events come from a source, can be late, and have fingerprints and values."""
    is_events = table == "events"
    return {
        **TIMELINES[table].placeholders(),
        "origin": SqlFragment("IF(source LIKE 'kafka:%', 'kafka', source)" if is_events else "''"),
        "is_late": "is_late" if is_events else "FALSE",
        "fingerprint": "COALESCE(fingerprint, 1)" if is_events else "0",
        "values": measures if is_events else [],
    }
