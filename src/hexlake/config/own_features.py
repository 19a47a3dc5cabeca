"""Whether a project computes its features by SQL of its own, which stored counts cannot follow."""

import tomllib

from hexlake.base.statements import without_comments
from hexlake.config.project import JOBS_FILE, PACKAGED, Project

_FILES = (
    "sql/pipeline/batch/timed_events.sql",
    "sql/pipeline/stream/timed_events.sql",
    "sql/pipeline/features/*.sql",
    "sql/pipeline/batch/store_features*.sql",
)


def has_own_features(project: Project) -> bool:
    if project.roots == [PACKAGED]:
        return False
    names = (str(path.relative_to(PACKAGED)) for files in _FILES for path in PACKAGED.glob(files))
    return any(is_edited(project, name) for name in names) or _has_own_steps(project)


def is_edited(project: Project, name: str) -> bool:
    """Comments and spacing do not count."""
    own, packaged = project.read(name), (PACKAGED / name).read_text(encoding="utf-8")
    return own != packaged and without_comments(own) != without_comments(packaged)


def _has_own_steps(project: Project) -> bool:
    packaged = tomllib.loads((PACKAGED / JOBS_FILE).read_text(encoding="utf-8"))
    return bool(project.jobs()["features"] != packaged["features"])
