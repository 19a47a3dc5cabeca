"""Decides which columns of a file hold the parts of an event."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from hexlake.base.errors import UsageError
from hexlake.reading.flags import PointOrder, ReadingFlags
from hexlake.reading.names import likely_columns, plain, usual_columns, words

_OPTIONAL = ("actor", "product", "date")
_NO_COLUMN = ("", "none")
_COLUMNS_LISTED = 40

#: Where a GeoJSON feature has its place.
GEOJSON_POINT = "geometry.coordinates"


class ColumnsError(UsageError):
    """The columns do not give an event's parts as they are."""


@dataclass(frozen=True)
class Mapping:
    """How a file is read. It is stored with a load, and compared when the file comes again."""

    time: str
    lat: str | None
    lng: str | None
    actor: str | None
    product: str | None
    timezone: str
    date: str | None = None

    #: The column of points, or of the cells of labels.
    point: str | None = None
    point_order: str | None = None
    time_format: str | None = None
    date_order: str | None = None
    separator: str | None = None
    encoding: str | None = None
    select: str | None = None

    #: By measure, its column.
    measures: dict[str, str | None] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        parts = (self.date, self.time, self.lat, self.lng, self.point, self.actor, self.product)
        return list(filter(None, [*parts, *self.measures.values()]))

    def describe(self) -> str:
        values = asdict(self)
        measures = [f", {name} = {c or '(none)'}" for name, c in values.pop("measures").items()]
        parts = ("date", "time", "lat", "lng", "point", "point_order", "actor", "product")
        return ", ".join(
            f"{part.replace('_', ' ')} = {values[part] or '(none)'}"
            for part in dict.fromkeys([*parts, *values])
            if values[part] or part in ("actor", "product")
        ) + "".join(measures)


def count_matches(names: Sequence[str], flags: ReadingFlags) -> int:
    """How well a row would do as the header. A time and a place together give 3."""
    found = {
        part: bool(_candidates(part, names, flags)) for part in ("time", "lat", "lng", "point")
    }
    has_cell = bool(flags.cell_column and _by_flag(flags.cell_column, names))
    return found["time"] + max(found["lat"] + found["lng"], 2 * (found["point"] or has_cell))


def choose_columns(
    file: str,
    columns: Sequence[str],
    folders: Sequence[str],
    flags: ReadingFlags,
    *,
    needs_date: bool = False,
) -> Mapping:
    """`needs_date` says that the time column has only the time of day."""
    if flags.point and (flags.lat or flags.lng):
        raise UsageError("Give either --point, or --lat and --lng.")
    if flags.cell_column and (flags.point or flags.lat or flags.lng):
        raise UsageError("Give either --cell, or the columns of coordinates.")
    places = ["cell"] if flags.cell_column else _coordinates(columns, flags)
    if flags.point_order and places != ["point"]:
        raise UsageError("--point-order goes with --point. To swap two columns, name them anew.")
    chosen: dict[str, str] = {}
    problems = []
    for part in ["time", *["date"] * bool(needs_date or flags.date), *places, "actor", "product"]:
        flag = getattr(flags, part)
        if part in _OPTIONAL and flag in _NO_COLUMN and not (flag and flag in columns):
            continue
        found = _candidates(part, columns, flags)
        found = found or _by_number(flag, columns)
        if flag or part in _OPTIONAL:
            found = found or _candidates(part, folders, flags)
        if len(found) == 1:
            chosen[part] = found[0]
        elif problem := _problem(part, flag, found):
            problems.append(problem)
    required = [name for part, name in chosen.items() if part not in ("actor", "product")]
    if not problems and len(set(required)) < len(required):
        problems.append(
            "The time and the coordinates must be in different columns. "
            "Name a column that has both coordinates with --point."
        )
    if problems:
        raise ColumnsError(
            f"Cannot tell the columns of {file}:\n"
            + "".join(f"  {problem}\n" for problem in problems)
            + f"Its columns are: {list_columns([*columns, *folders])}"
        )
    return Mapping(
        chosen["time"],
        chosen.get("lat"),
        chosen.get("lng"),
        chosen.get("actor"),
        chosen.get("product"),
        flags.timezone,
        date=chosen.get("date"),
        point=chosen.get("point", chosen.get("cell")),
        point_order=str(_point_order(chosen["point"], flags)) if "point" in chosen else None,
        time_format=flags.time_format,
        date_order=flags.date_order,
        separator=flags.separator,
        encoding=flags.encoding,
        select=flags.select and flags.select.strip(),
    )


def choose_measure_column(file: str, columns: Sequence[str], measure: str, wanted: str) -> str:
    found = _by_flag(wanted, columns) or _by_number(wanted, columns)
    if len(found) != 1:
        raise UsageError(
            f"{file} has {len(found) or 'no'} column{'s' * bool(found)} '{wanted}' for the measure "
            f"{measure}. Name one with --measure {measure}=COLUMN, or give --measure "
            f"{measure}=none.\nIts columns are: {list_columns(columns)}"
        )
    return found[0]


def list_columns(columns: Sequence[str]) -> str:
    listed = ", ".join(column[:60] for column in columns[:_COLUMNS_LISTED])
    return listed + " ..." * (len(columns) > _COLUMNS_LISTED)


def _problem(part: str, flag: str | None, found: list[str]) -> str | None:
    if len(found) > 1 and all(re.search(r"\.\d+$", name) for name in found):
        return (
            f"{found[0]} and {found[1]} each fit {part}. If pandas saved this as JSON, save it "
            f"again with orient='records'. Else choose with --{part}."
        )
    if len(set(found)) > 1:
        way_out = f", or give --{part} none" * (part in ("actor", "product"))
        return f"{' and '.join(found)} each fit {part}. Choose with --{part}{way_out}."
    if found:
        return f"{len(found)} columns are named {found[0]}. Rename all but one."
    if flag is not None:
        return f"--{part} names '{flag}', which is no column."
    if part == "date":
        return "The time column has only the time of day. Name the date's column with --date."
    if part in _OPTIONAL:
        return None
    other = ", or a column of points with --point" * (part == "lng")
    return f"No column has a usual name for {part}. Name it with --{part}{other}."


def _coordinates(columns: Sequence[str], flags: ReadingFlags) -> list[str]:
    return ["point"] if _uses_point(columns, flags) else ["lat", "lng"]


def _uses_point(columns: Sequence[str], flags: ReadingFlags) -> bool:
    if flags.point or flags.lat or flags.lng:
        return bool(flags.point)
    if GEOJSON_POINT in columns:
        return True
    if usual_columns("lat", columns) or usual_columns("lng", columns):
        is_one_column = usual_columns("lat", columns) == usual_columns("lng", columns)
        return is_one_column and bool(likely_columns("point", usual_columns("lat", columns)))
    if likely_columns("lat", columns) and likely_columns("lng", columns):
        # The fields x and y of a struct `geometry` are two columns here.
        return len(usual_columns("point", columns)) == 1
    return bool(_candidates("point", columns, flags))


def _point_order(column: str, flags: ReadingFlags) -> PointOrder:
    is_named_so = not flags.point and re.search(r"latl(ng|ong?)$", plain(column))
    return flags.point_order or (PointOrder.LAT_LNG if is_named_so else PointOrder.LNG_LAT)


def _candidates(part: str, columns: Sequence[str], flags: ReadingFlags) -> list[str]:
    flag = getattr(flags, part)
    if flag is not None:
        return _by_flag(flag, columns)
    if part == "point":
        # A GeoJSON point has become two columns, of which one holds the numbers.
        columns = [column for column in columns if not column.endswith(".type")]
        if GEOJSON_POINT in columns:
            return [GEOJSON_POINT]
    found = usual_columns(part, columns)
    if part == "point":
        # Such as position.timestamp.
        found = [column for column in found if not usual_columns("time", [column])] or found
    if part in ("lat", "lng"):
        # Open-data portals repeat the coordinates within a column `location`.
        found = [column for column in found if not column.startswith("location.")] or found
    # A wrong guess at an actor or a product would not show, so it is left to a warning.
    return found or ([] if part in ("actor", "product") else likely_columns(part, columns))


def _by_number(flag: str | None, columns: Sequence[str]) -> list[str]:
    if flag and flag.isdecimal() and 0 < int(flag) <= len(columns):
        return [name for name in columns if name == columns[int(flag) - 1]]
    return []


def _by_flag(flag: str, columns: Sequence[str]) -> list[str]:
    for name in (flag, flag.removeprefix("properties."), f"{flag}.coordinates"):
        exact = [column for column in columns if column == name]
        if found := exact or [column for column in columns if words(column) == words(name) != []]:
            return found
    return []
