"""The options of Flink's catalog, for whatever reaches the lake without its CREATE statement."""

import re

from hexlake.engines.statements import read_statements
from hexlake.project import Project
from hexlake.stack.endpoints import Endpoints
from hexlake.templates import SqlFragment

_OPTION_OR_COMMENT = re.compile(r"--.*|((?:'[^']*')+ *= *(?:'[^']*')+)")


def catalog_options(project: Project, endpoints: Endpoints) -> SqlFragment:
    """On one line, so that the lines of a statement that takes them keep their numbers."""
    statements = read_statements(project, "catalogs/flink-catalog.sql", endpoints.placeholders())
    found = [m for statement in statements for m in _OPTION_OR_COMMENT.findall(statement.text)]
    return SqlFragment(", ".join(option for option in found if option))
