"""What a user has said about how to read files."""

from dataclasses import dataclass
from enum import StrEnum

from hexlake.base.time_spellings import DateOrder


class PointOrder(StrEnum):
    LNG_LAT = "lng-lat"
    LAT_LNG = "lat-lng"


@dataclass(frozen=True)
class ReadingFlags:
    """None leaves a choice to what the file shows."""

    time: str | None = None
    date: str | None = None
    lat: str | None = None
    lng: str | None = None
    point: str | None = None
    actor: str | None = None
    product: str | None = None
    timezone: str = "UTC"
    time_format: str | None = None
    date_order: DateOrder | None = None
    point_order: PointOrder | None = None
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    select: str | None = None

    def before_select(self) -> "ReadingFlags":
        """Those for the file itself. The others speak of the query's result."""
        return ReadingFlags(
            separator=self.separator, encoding=self.encoding, sheet=self.sheet, select=self.select
        )

    @property
    def are_numbers(self) -> bool:
        places = [self.whole_place] if self.whole_place else [self.lat, self.lng]
        return all((flag or "").isdecimal() for flag in (self.time, *places))

    @property
    def cell_column(self) -> str | None:
        """Only labels can be placed by a cell."""
        return None

    @property
    def whole_place(self) -> str | None:
        """The column that has the whole place, if one is named."""
        return self.cell_column or self.point


@dataclass(frozen=True)
class LabelFlags(ReadingFlags):
    cell: str | None = None

    @property
    def cell_column(self) -> str | None:
        return self.cell
