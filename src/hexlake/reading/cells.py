"""Labels that name an H3 cell in place of coordinates."""

import re
from contextlib import ExitStack

import h3.api.basic_int as h3

from hexlake.base.errors import HexlakeError
from hexlake.reading.content import Content
from hexlake.reading.flags import LabelFlags
from hexlake.reading.places import Pair, parse_cell
from hexlake.reading.records import EventFile

_ROUNDED = re.compile(r"[56][.,]\d+e\+?17", re.ASCII | re.IGNORECASE)


class CellFile(EventFile):
    """Each record lies at the centre of its cell."""

    def __init__(self, content: Content, flags: LabelFlags, scratch: ExitStack) -> None:
        super().__init__(content, flags, scratch)

        #: Of the cells that were read so far.
        self.resolutions: set[int] = set()

    def _point(self, value: object) -> Pair:
        if _ROUNDED.fullmatch(text := str(value).strip()):
            raise HexlakeError(
                f"{self.name} has the cell {text}, which has lost its last digits as a "
                "floating-point number. Save the cells as text or as 64-bit integers."
            )
        if (cell := parse_cell(text)) is None:
            return None, None
        self.resolutions.add(h3.get_resolution(cell))
        lat, lng = h3.cell_to_latlng(cell)
        return lat, lng
