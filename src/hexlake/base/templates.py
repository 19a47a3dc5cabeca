"""Fills `${name}` placeholders with plain values, and repeats the lines that name a list.

A line with `${list.part}` stands for one line for each member of the list, or for each combination
if it names several lists. The copies are joined by commas. Those that begin with SELECT are joined
by UNION ALL, and those that begin with WHEN, AND or OR just follow each other.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import product

from hexlake.base.errors import HexlakeError

Plain = str | int | float | datetime | None
Members = list[dict[str, Plain]]
Value = Plain | Members
Values = Mapping[str, Value]

PLACEHOLDER = re.compile(r"\$\{([a-z][a-z0-9_]*)(?:\.([a-z][a-z0-9_]*))?\}")


class SqlFragment(str):
    """SQL that the user wrote as SQL, such as a filter. It is inserted as it is."""


def quotes_doubled(text: str) -> str:
    return text.replace("'", "''")


def sql_options(options: Mapping[str, str]) -> SqlFragment:
    """As in the WITH clause of a Flink statement."""
    texts = [map(quotes_doubled, pair) for pair in options.items()]
    return SqlFragment(", ".join(f"'{name}' = '{value}'" for name, value in texts))


def as_text(value: Plain) -> str:
    """Times become UTC in the form that both engines read as a literal; None becomes empty."""
    if isinstance(value, datetime):
        return value.astimezone(UTC).replace(tzinfo=None).isoformat(sep=" ")
    return "" if value is None else str(value)


def fill(
    text: str,
    values: Values,
    origin: str,
    *,
    escape: Callable[[str], str] = str,
    spread: bool = False,
) -> str:
    """Replaces each placeholder once, so a value that looks like a placeholder stays as it is.

    The copies of a line share that line, so that an engine's error names the right one. `spread`
    gives each a line of its own, for people to read.
    """
    lines: list[str] = []
    for number, line in enumerate(text.split("\n"), start=1):
        lists = _lists_in(line, values, f"{origin}:{number}")
        if not lists:
            lines.append(_filled(line, values, escape))
            continue
        body = line.strip().removesuffix(";")
        copies = [
            _filled(body, {**values, **_parts(lists, members)}, escape)
            for members in product(*lists.values())
        ]
        joint = _joint(body)
        if not copies and joint == ",":
            _remove_last_comma(lines)
        indent = line[: len(line) - len(line.lstrip())]
        gap = f"\n{indent}" if spread else " "
        joined = (joint.replace("\n", gap) + gap).join(copies) + ";" * line.rstrip().endswith(";")
        if joined or not spread:
            lines.append(indent + joined)
    return "\n".join(lines)


def _lists_in(line: str, values: Values, place: str) -> dict[str, Members]:
    """In the order in which the line names them. It refuses placeholders that do not exist."""
    lists = {}
    for match in PLACEHOLDER.finditer(line):
        name, part = match.groups()
        value = values.get(name)
        if isinstance(value, list):
            lists[name] = value
            choices = [f"{name}.{each}" for each in value[0]] if value else []
            is_known = part is not None and (not value or part in value[0])
        else:
            choices, is_known = sorted(values), name in values and part is None
        if not is_known:
            raise HexlakeError(
                f"{place}: unknown placeholder {match[0]}. "
                f"Use one of: {', '.join(choices or [f'{name}.name'])}."
            )
    return lists


def _parts(lists: Mapping[str, Members], members: Sequence[Mapping[str, Plain]]) -> Values:
    pairs = zip(lists, members, strict=True)
    return {f"{name}.{part}": value for name, member in pairs for part, value in member.items()}


def _filled(line: str, values: Values, escape: Callable[[str], str]) -> str:
    def replace(match: re.Match[str]) -> str:
        value = values[match[0][2:-1]]
        assert not isinstance(value, list)
        return value if isinstance(value, SqlFragment) else escape(as_text(value))

    return PLACEHOLDER.sub(replace, line)


def _joint(line: str) -> str:
    first_word = line.split()[0].upper()
    if line.endswith(",") or first_word in {"WHEN", "AND", "OR"}:
        return ""
    return "\nUNION ALL" if first_word == "SELECT" else ","


def _remove_last_comma(lines: list[str]) -> None:
    """The one that led to a list which has no member."""
    for number in reversed(range(len(lines))):
        if lines[number].strip() and not lines[number].lstrip().startswith("--"):
            lines[number] = lines[number].rstrip().removesuffix(",")
            return
