"""The rejected records that may be an actor's: they have no stored actor, but hold the id."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from hexlake.lake.loads import read_loads
from hexlake.lake.schema import Schema

_MOST_LISTED = 100


@dataclass(frozen=True)
class DoubtfulRecord:
    side: str
    source: str
    position: int
    reason: str

    #: The part of its text around the id.
    excerpt: str


@dataclass(frozen=True)
class Doubtful:
    pattern: str
    total: int

    #: The first of them.
    listed: list[DoubtfulRecord]


@dataclass(frozen=True)
class Choice:
    """Which of them are the actor's."""

    is_all: bool = False
    records: list[DoubtfulRecord] = field(default_factory=list)


def find_doubtful(schema: Schema, actor: str) -> Doubtful:
    separators = {load.mapping.separator or "" for load in read_loads(schema).values()}
    # A longer one is a name, such as `tab`, for one of the usual separators.
    pattern = payload_pattern(actor, (each for each in separators if len(each) == 1))
    rows = schema.maintain("doubtful_rejects", pattern=pattern, most=_MOST_LISTED)
    totals = [row.pop("total") for row in rows]
    return Doubtful(pattern, max(totals, default=0), [DoubtfulRecord(**row) for row in rows])


def payload_pattern(actor: str, other_separators: Iterable[str] = ()) -> str:
    """Finds the id as a whole field of CSV or JSON, and not as a part of a time or a number."""
    spellings = {actor, actor.replace('"', '""')}
    for is_ascii in (True, False):
        spelt = json.dumps(actor, ensure_ascii=is_ascii)[1:-1]
        spellings |= {spelt, spelt.replace("/", "\\/")}
    if actor.isdecimal():
        spellings.add(f"{actor}.0")  # a data frame's or a spreadsheet's
    either = "|".join(map(re.escape, sorted(spellings)))
    edge = "|".join([r"""[\s,;|"']""", *map(re.escape, sorted(other_separators))])
    return rf"""(^|{edge}|\[|"\s*:)({either})($|{edge}|[}}\]]|\\")"""
