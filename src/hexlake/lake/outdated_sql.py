"""Finds a project's edited SQL files that are too old for what it declares."""

from collections.abc import Collection, Iterator

from hexlake.base.errors import HexlakeError
from hexlake.base.templates import PLACEHOLDER
from hexlake.config.feature_set import FeatureSet
from hexlake.config.project import PACKAGED, Project
from hexlake.lake.feature_placeholders import feature_placeholders
from hexlake.lake.feature_record import FeatureRecord

MERGE_ADVICE = "`hexlake init . --update` puts today's version beside each, to merge."


def lacking(project: Project, placeholders: Collection[str]) -> Iterator[str]:
    """The project's files that use none of these placeholders, although the packaged ones do."""

    def uses(text: str) -> bool:
        return any(match[1] in placeholders for match in PLACEHOLDER.finditer(text))

    if project.roots[0] != PACKAGED:
        for path in sorted((PACKAGED / "sql").rglob("*.sql")):
            name = str(path.relative_to(PACKAGED))
            if uses(path.read_text(encoding="utf-8")) and not uses(project.read(name)):
                yield name


def check_declarable(project: Project) -> None:
    """A file that spells out the default features would compute wrong values for any others."""
    default, declared = (
        feature_placeholders(FeatureRecord(features))
        for features in (FeatureSet(), project.settings.feature_set())
    )
    differing = [name for name, value in declared.items() if value != default[name]]
    if differing and (names := list(lacking(project, differing))):
        raise HexlakeError(
            "The settings declare a feature set, but these edited files do not follow it: "
            f"{', '.join(names)}. {MERGE_ADVICE}"
        )
