"""What requests and answers hold. `/openapi.json` is made from these."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from typing_extensions import TypedDict

from hexlake.online import Features, Place, Side, Status

MOST_PLACES = 1000
MOST_BODY_BYTES = 1 << 20


class Lookup(BaseModel):
    """Either `lat` and `lng`, or `cell`."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    lat: Annotated[float | None, Field(ge=-90, le=90)] = None
    lng: Annotated[float | None, Field(ge=-180, le=180)] = None
    cell: Annotated[str | None, Field(max_length=20, description="H3 text")] = None
    product: str = "any"

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        given = (self.lat is not None, self.lng is not None, self.cell is not None)
        if given not in {(True, True, False), (False, False, True)}:
            raise ValueError("Give either lat and lng, or cell")
        return self

    @property
    def place(self) -> Place:
        return str(self.cell) if self.lat is None or self.lng is None else (self.lat, self.lng)


class Lookups(BaseModel):
    model_config = ConfigDict(extra="forbid")

    requests: Annotated[list[Lookup], Field(max_length=MOST_PLACES, fail_fast=True)]


class ServedMinute(TypedDict):
    status: Status
    window_end: datetime | None
    late_share: float | None


class SideAnswer(ServedMinute):
    values: Mapping[str, float | None] | None


class Answer(TypedDict):
    cell: str
    product: str
    sides: dict[str, SideAnswer]


class Answers(TypedDict):
    results: list[Answer]


class Health(TypedDict):
    is_fresh: bool
    sides: dict[str, ServedMinute]


class Failure(TypedDict):
    error: str


def served_minute(side: Side) -> ServedMinute:
    return {"status": side.status, "window_end": side.window_end, "late_share": side.late_share}


def answer(found: Features) -> Answer:
    sides: dict[str, SideAnswer] = {
        name: {**served_minute(side), "values": side.values or None}
        for name, side in found.sides.items()
    }
    return {"cell": f"{found.cell:x}", "product": found.product, "sides": sides}


def first_problem(errors: Iterable[Mapping[str, Any]], outermost: type[BaseModel]) -> str:
    """Of Pydantic's, as one sentence such as "requests.2.lat: Input should be a valid number."."""
    error = next(iter(errors))
    where = ".".join(map(str, error["loc"]))
    cause = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        known = outermost if error["loc"] == (where,) else Lookup
        cause = f"Unknown name. The names are {', '.join(known.model_fields)}"
    return f"{where}: {cause}." if where else f"{cause}."
