"""The names that columns usually have, compared without case or punctuation."""

import re
from collections.abc import Callable, Sequence

_Test = Callable[[str], bool]


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def plain(name: str) -> str:
    return "".join(words(name))


def _is(names: str) -> _Test:
    """The whole name, or the last part of a dotted one."""
    usual = set(names.split())
    return lambda column: bool(usual & {plain(column), plain(column.rpartition(".")[2])})


def _has_word(names: str) -> _Test:
    usual, is_whole_name = set(names.split()), _is(names)
    return lambda column: is_whole_name(column) or bool(usual & set(words(column)))


def _is_like(pattern: str) -> _Test:
    """For names that are written as one word, such as pickuptime."""
    return lambda column: re.fullmatch(pattern, plain(column)) is not None


# For each part, tiers of names. The first tier that a column fits decides.
_USUAL = {
    "time": (
        _is("eventtime"),
        _is("time timestamp datetime ts createdat"),
        _has_word("time timestamp datetime ts at epoch"),
        _has_word("date"),
    ),
    "date": (_is("date day"), _has_word("date")),
    "lat": (_is("lat latitude"), _has_word("lat latitude")),
    "lng": (_is("lng lon long longitude"), _has_word("lng lon long longitude")),
    "point": (
        _is("geometry geom point wkt"),
        _has_word("geometry geom point wkt coordinates location position"),
    ),
    "actor": (
        _is("actorid actor"),
        _is("driverid vehicleid courierid taxiid riderid userid customerid deviceid orderid"),
    ),
    "product": (_is("product"), _is("productid productname producttype")),
}

_ACTORS = "(actor|driver|vehicle|courier|taxi|rider|user|customer|device|order|bike|scooter|truck)"

# These fit less surely, and count only where no usual name is found.
_LIKELY = {
    "time": (_is_like(r".*(time(stamp)?|epoch)(utc|gmt|local|ms)?"), _is_like(r".*date(utc)?")),
    "date": (_is_like(r".*date|dt|ds"),),
    "lat": (_is_like(r".*latitude.*|.*lat(deg|dd)?"), lambda column: column.endswith(".y")),
    "lng": (
        _is_like(r".*longitude.*|(?!.*latl).*(lng|lon|long)(deg|dd)?"),
        lambda column: column.endswith(".x"),
    ),
    "point": (_is_like(r".*(latl(ng|ong?)|l(ng|ong?)lat|point|geom|geometry|geog|location)"),),
    "actor": (_is_like(rf"{_ACTORS}|.*{_ACTORS}(id|uuid|guid|key|no|number)"),),
    "product": (_is_like(r".*product(id|name|type|code|key)?"),),
}


def usual_columns(part: str, columns: Sequence[str]) -> list[str]:
    return _first_tier(_USUAL[part], columns)


def likely_columns(part: str, columns: Sequence[str]) -> list[str]:
    return _first_tier(_LIKELY[part], columns)


def fitting_columns(part: str, columns: Sequence[str]) -> list[str]:
    """Those of any tier."""
    return [c for c in columns if any(fits(c) for fits in (*_USUAL[part], *_LIKELY[part]))]


def _first_tier(tiers: Sequence[_Test], columns: Sequence[str]) -> list[str]:
    return next(filter(None, (list(filter(fits, columns)) for fits in tiers)), [])
