"""The content of `catalogs/namespaces.yml`."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from hexlake.base.durations import parse_duration
from hexlake.base.errors import UsageError

NAMESPACES_FILE = "catalogs/namespaces.yml"

#: Of the products that no prefix matches.
NO_NAMESPACE = "(none)"

KeptTable = Literal[
    "events", "rejected_events", "counts", "features", "features_15min", "features_hourly"
]

_TIERS: tuple[KeptTable, ...] = ("events", "features", "features_15min", "features_hourly")


def _length(value: object) -> timedelta | None:
    if value == "forever":
        return None
    # Someone who means six months must not be left with six minutes.
    if str(value).endswith("m"):
        raise ValueError("m could be minutes or months, so use min or d")
    try:
        return parse_duration(str(value))
    except ValueError as error:
        raise ValueError(f"{error}, or forever") from error


#: None is forever.
Length = Annotated[timedelta | None, BeforeValidator(_length)]


class Namespace(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    prefixes: Annotated[list[str], Field(min_length=1)]
    keep: dict[KeptTable, Length] = {}
    accept_back: Length = None

    def length_of(self, table: KeptTable) -> timedelta | None:
        """None is forever. Unless they are named, the counts stay as long as any tier."""
        if table != "counts" or table in self.keep:
            return self.keep.get(table)
        lengths = [self.keep.get(tier) for tier in _TIERS]
        return None if None in lengths else max(length for length in lengths if length is not None)


_KEEP_ALL = Namespace(prefixes=[""])


class Policy(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    namespaces: dict[str, Namespace] = {}
    blocked: list[str] = []

    def prefixes(self) -> Iterator[tuple[str, str]]:
        """Each with the name of its namespace."""
        return ((p, name) for name, each in self.namespaces.items() for p in each.prefixes)

    def name_of(self, product: str) -> str:
        matches = [pair for pair in self.prefixes() if product.startswith(pair[0])]
        return max(matches)[1] if matches else NO_NAMESPACE

    def namespace_of(self, product: str) -> Namespace:
        return self.namespaces.get(self.name_of(product), _KEEP_ALL)


class _Loader(yaml.BaseLoader):
    """Every value stays text, so that a product `007` or `no` is neither a number nor false."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        names = [str(key.value) for key, _ in node.value]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise yaml.YAMLError(f"'{repeated[0]}' is there twice")
        return super().construct_mapping(node, deep)


def parse_policy(text: str) -> Policy:
    try:
        content = yaml.load(text, _Loader)
        if not isinstance(content, dict):
            raise _broken("it must hold `namespaces` or `blocked`")
        # A key with nothing after it, as when its entries are commented out.
        policy = Policy(**{key: value for key, value in content.items() if value != ""})
    except (yaml.YAMLError, RecursionError) as error:
        raise _broken(" ".join(str(error).replace('"<unicode string>", ', "").split())) from error
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(str(part) for part in problem["loc"] if part != "[key]")
        raise _broken(f"{place}: {problem['msg'].removeprefix('Value error, ')}") from error
    owners: dict[str, str] = {}
    for prefix, name in policy.prefixes():
        if owners.setdefault(prefix, name) != name:
            raise _broken(f"the prefix '{prefix}' is in both {owners[prefix]} and {name}")
    return policy


def _broken(reason: str) -> UsageError:
    return UsageError(f"{NAMESPACES_FILE} is broken: {reason}.")
