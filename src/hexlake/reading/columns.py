"""Decides which columns of a file hold the parts of an event."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from hexlake.errors import UsageError

# For each part, tiers of usual names, compared without case or punctuation. The first tier that
# has a match decides. The last tier of time, lat and lng also matches one word of a longer name.
_USUAL_NAMES = {
    "time": ("eventtime", "time timestamp datetime ts createdat", "time timestamp datetime ts"),
    "lat": ("lat latitude", "lat latitude"),
    "lng": ("lng lon long longitude", "lng lon long longitude"),
    "actor": (
        "actorid actor",
        "driverid vehicleid courierid taxiid riderid userid customerid deviceid orderid",
    ),
    "product": ("product", "productid productname producttype"),
}
_REQUIRED = ("time", "lat", "lng")
_NO_COLUMN = ("", "none")
_COLUMNS_LISTED = 40
_NO_HEADER = "\nIf the file has no header, give numbers, as in --time 1 --lat 2 --lng 3."


@dataclass(frozen=True)
class ColumnFlags:
    """What the user named. None leaves the choice to the usual names."""

    time: str | None = None
    lat: str | None = None
    lng: str | None = None
    actor: str | None = None
    product: str | None = None

    @property
    def are_numbers(self) -> bool:
        return all((getattr(self, part) or "").isdecimal() for part in _REQUIRED)


@dataclass(frozen=True)
class Mapping:
    """How a file is read. It is stored with a load, and compared when the file comes again."""

    time: str
    lat: str
    lng: str
    actor: str | None
    product: str | None
    timezone: str

    def describe(self) -> str:
        return ", ".join(f"{part} = {value or '(none)'}" for part, value in asdict(self).items())


def choose_columns(file: str, columns: Sequence[str], flags: ColumnFlags, timezone: str) -> Mapping:
    chosen: dict[str, str] = {}
    problems = []
    for part, flag in asdict(flags).items():
        if part not in _REQUIRED and flag in _NO_COLUMN and not (flag and flag in columns):
            continue
        found = _by_usual_name(part, columns) if flag is None else _by_flag(flag, columns)
        if len(found) == 1:
            chosen[part] = found[0]
        elif len(set(found)) > 1:
            way_out = "" if part in _REQUIRED else f", or give --{part} none"
            problems.append(
                f"{' and '.join(found)} each fit {part}. Choose with --{part}{way_out}."
            )
        elif found:
            problems.append(f"{len(found)} columns are named {found[0]}. Rename all but one.")
        elif flag is not None:
            problems.append(f"--{part} names '{flag}', which is no column.")
        elif part in _REQUIRED:
            problems.append(f"No column has a usual name for {part}. Name it with --{part}.")
    if not problems and len({chosen[part] for part in _REQUIRED}) < len(_REQUIRED):
        problems.append("--time, --lat and --lng must name three different columns.")
    if problems:
        listed = ", ".join(column[:60] for column in columns[:_COLUMNS_LISTED])
        raise UsageError(
            f"Cannot tell the columns of {file}:\n"
            + "".join(f"  {problem}\n" for problem in problems)
            + f"Its columns are: {listed}{' ...' * (len(columns) > _COLUMNS_LISTED)}"
            + _NO_HEADER * any(re.fullmatch(r"-?\d+\.\d+", column) for column in columns)
        )
    return Mapping(
        chosen["time"],
        chosen["lat"],
        chosen["lng"],
        chosen.get("actor"),
        chosen.get("product"),
        timezone,
    )


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _by_flag(flag: str, columns: Sequence[str]) -> list[str]:
    exact = [column for column in columns if column == flag]
    return exact or [column for column in columns if _words(column) == _words(flag) != []]


def _by_usual_name(part: str, columns: Sequence[str]) -> list[str]:
    tiers = _USUAL_NAMES[part]
    for number, tier in enumerate(tiers, start=1):
        names = set(tier.split())
        by_word = part in _REQUIRED and number == len(tiers)
        found = [
            column
            for column in columns
            if "".join(_words(column)) in names or (by_word and names & set(_words(column)))
        ]
        if found:
            return found
    return []
