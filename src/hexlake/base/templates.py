"""Fills `${name}` placeholders with plain values."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime

from hexlake.base.errors import HexlakeError

Value = str | int | float | datetime | None
Values = Mapping[str, Value]

PLACEHOLDER = re.compile(r"\$\{([a-z][a-z0-9_]*)\}")


class SqlFragment(str):
    """SQL that the user wrote as SQL, such as a filter. It is inserted as it is."""


def sql_options(options: Mapping[str, str]) -> SqlFragment:
    """As in the WITH clause of a Flink statement."""
    texts = [[text.replace("'", "''") for text in pair] for pair in options.items()]
    return SqlFragment(", ".join(f"'{name}' = '{value}'" for name, value in texts))


def as_text(value: Value) -> str:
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
) -> str:
    """Replaces each placeholder once, so a value that looks like a placeholder stays as it is."""

    def replace(match: re.Match[str]) -> str:
        if match[1] not in values:
            line = 1 + text.count("\n", 0, match.start())
            raise HexlakeError(
                f"{origin}:{line}: unknown placeholder {match[0]}. "
                f"Use one of: {', '.join(sorted(values))}."
            )
        value = values[match[1]]
        return value if isinstance(value, SqlFragment) else escape(as_text(value))

    return PLACEHOLDER.sub(replace, text)
