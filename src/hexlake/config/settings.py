"""The settings, and the values that each may have."""

import re
from dataclasses import field, replace
from datetime import UTC, timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field
from pydantic.dataclasses import dataclass

from hexlake.base import default_features
from hexlake.base.durations import parse_duration
from hexlake.base.errors import UsageError
from hexlake.base.times import TimeParser, find_zone
from hexlake.config import feature_limits as limits
from hexlake.config.feature_set import FeatureSet, Measure, in_order
from hexlake.config.own_services import (
    SECTIONS,
    OwnCatalog,
    OwnFlink,
    OwnKafka,
    OwnOnline,
    OwnRegistry,
    OwnS3,
    OwnTrino,
    Secret,
    Section,
)

SETTINGS_FILE = "hexlake.toml"


def _check_schema_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,62}", name):
        raise ValueError("use up to 63 lower-case letters, digits and _, starting with a letter")
    if name in {"information_schema", "system"}:
        raise ValueError("that name is Trino's own, so choose another")
    return name


def _check_topic(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9._-]{0,249}", name):
        raise ValueError("a topic's name has up to 249 letters, digits, dots, _ and -")
    return name


def _check_zone(name: str) -> str:
    try:
        return find_zone(name).key
    except UsageError as error:
        raise ValueError("use an IANA name, such as America/New_York") from error


def _check_start(start: str) -> str:
    if start not in {"earliest", "latest"} and TimeParser(UTC).parse(start) is None:
        raise ValueError('use "earliest", "latest" or a time such as "2026-01-31 14:00Z"')
    return start


def _check_duration(text: str) -> str:
    parse_duration(text)
    return text


def _check_time_to_live(text: str) -> str:
    if parse_duration(text) < timedelta(minutes=2):
        raise ValueError("use at least 2min, or each minute would expire before the next is served")
    return text


def _refuse_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("use a number")
    return value


def _as_written(value: object) -> object:
    """`equals = 1` and `equals = true` mean their text."""
    return str(value).lower() if isinstance(value, int | float) else value


def _listed_sides(value: object) -> object:
    names = [name.strip() for name in value.split(",")] if isinstance(value, str) else value
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise ValueError('list the names of sides, as in ["demand"]')
    if not names or len(set(names)) < len(names):
        raise ValueError("list one or more sides, once each")
    return in_order(names)


Rings = Annotated[
    tuple[int, ...], BeforeValidator(limits.whole_numbers("rings", 0, limits.LARGEST_RING))
]
Windows = Annotated[
    tuple[int, ...], BeforeValidator(limits.whole_numbers("minutes", 1, limits.LONGEST_WINDOW))
]
WholeNumber = Annotated[int, BeforeValidator(_refuse_boolean)]
Seconds = Annotated[float, BeforeValidator(_refuse_boolean), Field(le=86_400)]
Duration = Annotated[str, BeforeValidator(str), AfterValidator(_check_duration)]
RequiredPath = Annotated[str, Field(min_length=1)]
_ANY_CASE = BeforeValidator(lambda value: str(value).lower())


@dataclass(frozen=True, config=ConfigDict(extra="forbid"))
class Feed:
    """One side's topic, and how its records are read."""

    topic: Annotated[str, AfterValidator(_check_topic)] = ""
    time: RequiredPath = "event_time"
    lat: RequiredPath = "lat"
    lng: RequiredPath = "lng"
    actor: str = "actor_id"
    product: str = "product"
    timezone: Annotated[str, AfterValidator(_check_zone)] = "UTC"
    filter: str = ""
    start: Annotated[str, BeforeValidator(str), AfterValidator(_check_start)] = "earliest"
    point: str = ""
    point_order: Annotated[Literal["lng-lat", "lat-lng"], _ANY_CASE] = "lng-lat"
    date_order: Annotated[Literal["", "dmy", "mdy", "ymd"], _ANY_CASE] = ""
    format: Annotated[Literal["json", "avro", "protobuf"], _ANY_CASE] = "json"
    descriptor_file: str = ""
    message: str = ""
    group: str = ""

    @property
    def needs_registry(self) -> bool:
        return self.format != "json" and not self.descriptor_file

    def problem(self, *, has_registry: bool) -> str | None:
        """What is wrong with the settings taken together."""
        if self.point and (self.lat, self.lng) != (Feed.lat, Feed.lng):
            return "give either point, or lat and lng"
        if self.point_order != Feed.point_order and not self.point:
            return "point_order goes with point. To swap two fields, name them anew"
        if self.descriptor_file and self.format != "protobuf":
            return 'a descriptor_file goes with format = "protobuf"'
        if self.message and not self.descriptor_file:
            return "message names a type of the descriptor_file, so give that too"
        if self.needs_registry and not has_registry:
            alternative = ", or a descriptor_file" * (self.format == "protobuf")
            return f"the format {self.format} needs a url under [schema_registry]{alternative}"
        return None

    def paths(self) -> dict[str, str]:
        return {part: getattr(self, part) for part in ("time", "lat", "lng", "actor", "product")}


@dataclass(frozen=True, config=ConfigDict(extra="forbid"))
class MeasureSettings:
    """One measure, and the field that it is read from. An empty field is the measure's name."""

    field: str = ""
    decimals: Annotated[WholeNumber, Field(ge=0, le=limits.MOST_DECIMALS)] = 2
    equals: Annotated[str, BeforeValidator(_as_written), AfterValidator(str.strip)] = ""
    sides: Annotated[tuple[str, ...], BeforeValidator(_listed_sides)] = ("demand",)


@dataclass(frozen=True, config=ConfigDict(extra="forbid"))
class Settings:
    schema: Annotated[str, AfterValidator(_check_schema_name)] = "hexlake"
    resolution: Annotated[WholeNumber, Field(ge=0, le=15)] = 9
    rings: Rings = default_features.RINGS
    windows: Windows = default_features.WINDOWS
    service_area: str = ""
    allowed_lateness_seconds: Annotated[Seconds, Field(ge=0)] = 5
    idle_seconds: Annotated[Seconds, Field(ge=0.5)] = 5
    transaction_wait_seconds: Annotated[Seconds, Field(ge=0)] = 90
    parallelism: Annotated[WholeNumber, Field(ge=1, le=120)] = 2
    state_backend: Literal["heap", "rocksdb"] = "heap"
    partitions: Annotated[WholeNumber, Field(ge=1, le=1000)] = 3
    keep_snapshots: Duration = "1h"
    keep_orphans: Duration = "1d"
    least_free_megabytes: Annotated[WholeNumber, Field(ge=0)] = 500
    follow_cache_advice: bool = False
    time_to_live: Annotated[Duration, AfterValidator(_check_time_to_live)] = "5min"
    silent_minutes: Annotated[WholeNumber, Field(ge=1, le=limits.LONGEST_WINDOW)] = 3
    late_tolerance: Annotated[float, BeforeValidator(_refuse_boolean), Field(ge=0, le=1)] = 0.05
    publish_parallelism: Annotated[WholeNumber, Field(ge=1, le=120)] = 2
    publish_batch_rows: Annotated[WholeNumber, Field(ge=1, le=100_000)] = 1000
    serve_token: Secret = ""
    demand: Feed = field(default_factory=Feed)
    supply: Feed = field(default_factory=Feed)
    sides: dict[str, Feed] = field(default_factory=dict)
    measures: dict[str, MeasureSettings] = field(default_factory=dict)
    kafka: OwnKafka = field(default_factory=OwnKafka)
    schema_registry: OwnRegistry = field(default_factory=OwnRegistry)
    s3: OwnS3 = field(default_factory=OwnS3)
    catalog: OwnCatalog = field(default_factory=OwnCatalog)
    flink: OwnFlink = field(default_factory=OwnFlink)
    trino: OwnTrino = field(default_factory=OwnTrino)
    online: OwnOnline = field(default_factory=OwnOnline)

    def own_services(self) -> dict[str, Section]:
        """The sections that name a service."""
        return {name: part for name in SECTIONS if (part := getattr(self, name)).address}

    @property
    def side_names(self) -> tuple[str, ...]:
        return in_order({*default_features.SIDES, *self.sides})

    def feature_set(self) -> FeatureSet:
        measures = (
            Measure(name, 0 if each.equals else each.decimals, each.equals, each.sides)
            for name, each in sorted(self.measures.items())
        )
        return FeatureSet(self.rings, self.windows, self.side_names, tuple(measures))

    def check_side(self, side: str) -> None:
        if side not in self.side_names:
            raise UsageError(
                f"--side '{side}' is no side. Choose one of: {', '.join(self.side_names)}. "
                f"Another is declared as [sides.NAME] in {SETTINGS_FILE}."
            )

    def feed(self, side: str) -> Feed:
        """A side that only the schema has gets the defaults."""
        feeds = {"demand": self.demand, "supply": self.supply, **self.sides}
        return feeds.get(side) or Feed()

    def with_feed(self, side: str, feed: Feed) -> "Settings":
        return replace(self, sides={**self.sides, side: feed})

    def measure_fields(self, side: str) -> dict[str, str]:
        """By the name of each measure that this side has, the field that it is read from."""
        return {name: m.field or name for name, m in self.measures.items() if side in m.sides}

    def topic(self, side: str) -> str:
        return self.feed(side).topic or f"{self.schema}.{side}"

    def group(self, side: str) -> str:
        """The consumer group that is shown the side's offsets, or empty for none."""
        group = self.feed(side).group or f"hexlake.{self.schema}.{side}"
        return "" if group == "none" else group

    def owns_topic(self, side: str) -> bool:
        """Whether it is the topic that Hexlake creates for this side, or for another."""
        return self.topic(side) in {f"{self.schema}.{each}" for each in self.side_names}
