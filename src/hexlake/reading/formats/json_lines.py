"""JSON Lines: one object to a line."""

from collections.abc import Iterator, Sequence

from hexlake.reading.formats.json_objects import find_columns, required, rows_of, saved_values_of
from hexlake.reading.table import Row
from hexlake.reading.text import Text


class JsonLinesTable:
    def __init__(self, text: Text) -> None:
        self._text = text
        self.columns = required(find_columns(text.lines()))
        self.description = f"JSON Lines in {text.encoding}"

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        return rows_of(self._text.lines(), columns)

    def saved_values(self) -> Iterator[Sequence[object]]:
        return saved_values_of(self._text.lines(), self.columns)
