"""Labels that name an H3 cell in place of coordinates."""

import re
from collections.abc import Sequence

import h3.api.basic_int as h3

from hexlake.base.errors import HexlakeError
from hexlake.reading.content import Content
from hexlake.reading.flags import LabelFlags
from hexlake.reading.places import Pair
from hexlake.reading.records import EventFile

_HEXADECIMAL = re.compile(r"(0x)?0?8[0-9a-f]{14}", re.ASCII | re.IGNORECASE)
_DECIMAL = re.compile(r"\d{18}", re.ASCII)
_ROUNDED = re.compile(r"[56][.,]\d+e\+?17", re.ASCII | re.IGNORECASE)


class CellFile(EventFile):
    """Each record lies at the centre of its cell."""

    def __init__(self, content: Content, flags: LabelFlags) -> None:
        super().__init__(content, flags)

        #: Of the cells that were read so far.
        self.resolutions: set[int] = set()

    def _place(self, values: Sequence[object]) -> Pair:
        cell = self._cell(values[0])
        if cell is None or not 0 < cell < 2**63 or not h3.is_valid_cell(cell):
            return None, None
        self.resolutions.add(h3.get_resolution(cell))
        lat, lng = h3.cell_to_latlng(cell)
        return lat, lng

    def _cell(self, value: object) -> int | None:
        text = str(value).strip()
        if _HEXADECIMAL.fullmatch(text):
            return int(text, 16)
        if _ROUNDED.fullmatch(text):
            raise HexlakeError(
                f"{self.name} has the cell {text}, which has lost its last digits as a "
                "floating-point number. Save the cells as text or as 64-bit integers."
            )
        return int(text) if _DECIMAL.fullmatch(text) else None
