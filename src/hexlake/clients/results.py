"""What a query returns, from either engine."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Result:
    """A statement that is no query has no columns. The rows can be read once."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]
