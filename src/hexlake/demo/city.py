"""A made-up hour of ride requests and vehicle pings, on a map of Berlin.

Riders appear all over the centre and in crowds, some of which move. Vehicles cruise towards the
usual busy places and know nothing of the crowds, which is what makes shortages. The simulation is
seeded, so each run gives the same files and loading them again adds nothing.
"""

import csv
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

START = datetime(2025, 6, 6, 16, 0, tzinfo=UTC)
MINUTES = 60
END = START + timedelta(minutes=MINUTES)

Point = tuple[float, float]

PLACES: dict[str, Point] = {
    "Alexanderplatz": (52.5219, 13.4132),
    "Hauptbahnhof": (52.5251, 13.3694),
    "Potsdamer Platz": (52.5096, 13.3759),
    "Kottbusser Tor": (52.4990, 13.4181),
    "Warschauer Strasse": (52.5058, 13.4497),
    "Zoologischer Garten": (52.5069, 13.3324),
    "Mauerpark": (52.5436, 13.4022),
    "Tempelhofer Feld": (52.4730, 13.4039),
}
PRODUCT_SHARES = {"economy": 0.65, "comfort": 0.25, "van": 0.10}

_CENTRE: Point = (52.512, 13.395)
_KILOMETRES_PER_DEGREE = (111.2, 67.7)
_BACKGROUND_RIDERS_PER_MINUTE = 60
_VEHICLES = 420
_SECONDS_BETWEEN_PINGS = 20


class Event(NamedTuple):
    event_time: datetime
    lat: float
    lng: float
    actor_id: str
    product: str


@dataclass(frozen=True)
class Crowd:
    """Swells to its peak and ebbs again, while it moves from one place to another."""

    origin: str
    destination: str
    peak_minute: int
    riders_per_minute: int

    def centre(self, minute: float) -> Point:
        share = min(1.0, minute / MINUTES)
        start, end = PLACES[self.origin], PLACES[self.destination]
        return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])

    def size(self, minute: float) -> int:
        return round(self.riders_per_minute * math.exp(-(((minute - self.peak_minute) / 22) ** 2)))


_CROWDS = (
    Crowd("Hauptbahnhof", "Hauptbahnhof", 15, 45),
    Crowd("Potsdamer Platz", "Kottbusser Tor", 45, 40),
    Crowd("Alexanderplatz", "Warschauer Strasse", 58, 55),
    Crowd("Mauerpark", "Mauerpark", 52, 30),
    Crowd("Tempelhofer Feld", "Tempelhofer Feld", 60, 22),
)

_BAD_ROWS = (
    ("2025-06-06T16:07:12Z", 0, 0, "no-gps-fix", "economy"),
    ("2025-06-06T16:21:40Z", 525.1, 13.4, "slipped-decimal", "economy"),
    ("2025-06-06T16:33:05Z", "", "", "no-position", "comfort"),
    ("a moment ago", 52.52, 13.41, "no-clock", "van"),
    ("2125-06-06T16:48:30Z", 52.51, 13.39, "wrong-century", "economy"),
    ("2025-06-06T16:55:00Z", 52.5),
)


def riders(chance: random.Random) -> Iterator[Event]:
    """A rider's app asks again every few seconds until the rider books or gives up."""
    number = 0
    for minute in range(MINUTES):
        spots = [(_CENTRE, 2.2)] * _BACKGROUND_RIDERS_PER_MINUTE
        for crowd in _CROWDS:
            spots += [(crowd.centre(minute), 0.35)] * crowd.size(minute)
        for centre, spread in spots:
            number += 1
            place, product = _around(centre, spread, chance), _product(chance)
            time = START + timedelta(minutes=minute + chance.random())
            for _ in range(chance.randint(1, 5)):
                yield Event(time, *_around(place, 0.015, chance), f"rider-{number}", product)
                time += timedelta(seconds=chance.uniform(4, 15))


def vehicles(chance: random.Random) -> Iterator[Event]:
    """A vehicle pings while it is free, and is silent during a trip."""
    for number in range(_VEHICLES):
        product = _product(chance)
        place = goal = _around(_CENTRE, 2.5, chance)
        time = START + timedelta(seconds=chance.uniform(0, _SECONDS_BETWEEN_PINGS))
        while time < END:
            yield Event(time, *place, f"vehicle-{number + 1}", product)
            time += timedelta(seconds=_SECONDS_BETWEEN_PINGS)
            if chance.random() < 0.03:
                time += timedelta(minutes=chance.uniform(6, 18))
                place = goal = _around(_CENTRE, 2.5, chance)
            elif (distance := _kilometres(place, goal)) < 0.15:
                goal = _around(chance.choice(list(PLACES.values())[:6]), 1.2, chance)
            else:
                share = 0.13 / distance  # about 23 km/h
                place = (
                    place[0] + share * (goal[0] - place[0]),
                    place[1] + share * (goal[1] - place[1]),
                )


def simulate(side: str, chance: random.Random) -> list[Event]:
    """One side's hour, in time order."""
    events = riders(chance) if side == "demand" else vehicles(chance)
    return sorted(event for event in events if event.event_time < END)


def write_csv(path: Path, side: str) -> None:
    chance = random.Random(side)
    rows: list[tuple[object, ...]] = [
        (time.isoformat(timespec="milliseconds"), f"{lat:.6f}", f"{lng:.6f}", actor, product)
        for time, lat, lng, actor, product in simulate(side, chance)
    ]
    for row in _BAD_ROWS if side == "demand" else _BAD_ROWS[:2]:
        rows.insert(chance.randrange(len(rows)), row)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([Event._fields, *rows])


def nearest_place(lat: float, lng: float) -> str:
    return min(PLACES, key=lambda name: _kilometres(PLACES[name], (lat, lng)))


def _product(chance: random.Random) -> str:
    return chance.choices(list(PRODUCT_SHARES), list(PRODUCT_SHARES.values()))[0]


def _around(centre: Point, kilometres: float, chance: random.Random) -> Point:
    """Normally spread, and never further than twice the spread along either axis."""
    north, east = (max(-2, min(2, chance.gauss(0, 1))) * kilometres for _ in range(2))
    return centre[0] + north / _KILOMETRES_PER_DEGREE[0], centre[1] + east / _KILOMETRES_PER_DEGREE[
        1
    ]


def _kilometres(first: Point, second: Point) -> float:
    return math.hypot(
        (first[0] - second[0]) * _KILOMETRES_PER_DEGREE[0],
        (first[1] - second[1]) * _KILOMETRES_PER_DEGREE[1],
    )
