"""What a feature set may declare. docs/features.md states these limits."""

import re
from collections import Counter
from collections.abc import Callable

from hexlake.config.feature_set import FeatureSet

LARGEST_RING = 60
LONGEST_WINDOW = 1440
MOST_DECIMALS = 9
MOST_SIDES = 16

# Flink and Trino generate code for each column, and PostgreSQL's rows end at 1,600.
MOST_COLUMNS = 1000

# The kernel keeps a grid in memory for each column of one ring.
MOST_COLUMNS_PER_RING = 150

# With the longest ending, a column's name then fits PostgreSQL's 63 characters.
_NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")

_EVENT_COLUMNS = {
    *("event_time", "side", "product", "actor_id", "lat", "lng", "cell", "source", "position"),
    *("ingested_at", "is_late", "fingerprint"),
}

# Flink has a database of the first name, and the map a choice of the second.
_TAKEN_SIDES = {"default_database", "ratio"}


def whole_numbers(kind: str, least: int, most: int) -> Callable[[object], tuple[int, ...]]:
    """Checks and sorts a list, which the environment gives as text with commas."""

    def check(value: object) -> tuple[int, ...]:
        members = value.strip("[] ").split(",") if isinstance(value, str) else value
        advice = f"list one or more {kind}, as whole numbers from {least} to {most:,}"
        if not isinstance(members, list | tuple) or not members:
            raise ValueError(advice)
        texts = [str(member).strip() for member in members]
        if not all(re.fullmatch("[0-9]{1,9}", t) and least <= int(t) <= most for t in texts):
            raise ValueError(advice)
        [(commonest, times)] = Counter(map(int, texts)).most_common(1)
        if times > 1:
            raise ValueError(f"{commonest} is repeated, so {advice}, once each")
        return tuple(sorted(map(int, texts)))

    return check


def find_problem(features: FeatureSet) -> str | None:
    """What is wrong with the declaration as a whole, as a sentence that names the setting."""
    return _name_problem(features) or _size_problem(features) or _collision(features)


def _name_problem(features: FeatureSet) -> str | None:
    names = [("sides", side, _TAKEN_SIDES) for side in features.sides]
    names += [("measures", measure.name, _EVENT_COLUMNS) for measure in features.measures]
    for table, name, taken in names:
        if not _NAME.fullmatch(name):
            return (
                f"[{table}.{name}] needs a name of up to 32 lower-case letters, digits and _, "
                "starting with a letter."
            )
        if name in taken:
            return f"[{table}.{name}] needs another name. Taken are: {', '.join(sorted(taken))}."
    for measure in features.measures:
        if strange := [side for side in measure.sides if side not in features.sides]:
            return (
                f"measures.{measure.name}.sides has '{strange[0]}', which is no side. "
                f"The sides are: {', '.join(features.sides)}."
            )
    return None


def _size_problem(features: FeatureSet) -> str | None:
    if len(features.sides) > MOST_SIDES:
        return f"[sides] makes {len(features.sides)} sides, and the limit is {MOST_SIDES}."
    windows = len(features.windows)
    with_first = len({1, *features.windows})
    per_ring = with_first + len(features.measures) * (with_first + windows + 1)
    if per_ring * len(features.rings) > MOST_COLUMNS:
        return (
            f"rings, windows and measures make {per_ring * len(features.rings):,} columns, and the "
            f"limit is {MOST_COLUMNS:,}. Declare fewer, or spread them over two schemas."
        )
    if per_ring > MOST_COLUMNS_PER_RING:
        return (
            f"windows and measures make {per_ring} columns for each ring, and the limit is "
            f"{MOST_COLUMNS_PER_RING}. Declare fewer, or spread them over two schemas."
        )
    return None


def _collision(features: FeatureSet) -> str | None:
    """A training set puts a side's name before each feature's."""
    owners: dict[str, str] = {}
    for side in features.sides:
        for column in features.features:
            owner = (
                f"[measures.{column.measure}] of {side}" if column.measure else f"[sides.{side}]"
            )
            name = f"{side}_{column.name}"
            if owners.setdefault(name, owner) != owner:
                return f"{owners[name]} and {owner} both make the column {name}. Rename one."
    return None
