"""Declared feature sets: their settings, seeded input, and exact features by brute force."""

import csv
import json
import random
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from fractions import Fraction
from functools import cache
from itertools import product as combinations
from typing import NamedTuple

import h3.api.basic_int as h3
import numpy as np

from support import oracle

_walk = cache(oracle.walk)
CENTRE = (48.85, 2.35)


class Ride(NamedTuple):
    """The last two are text, as a file has them."""

    event_time: object
    lat: float
    lng: float
    actor_id: str | None = None
    product: str = "any"
    fare_amount: str = ""
    payment_type: str = ""

    def message(self, **more):
        fields = {**self._asdict(), "event_time": self.event_time.isoformat(), **more}
        return json.dumps(fields).encode()


@dataclass(frozen=True)
class Declaration:
    rings: list
    windows: list
    measures: dict = field(default_factory=dict)
    sides: dict = field(default_factory=dict)
    resolution: int = 8

    def write(self, lake, **more):
        tables = {f"sides.{name}": table for name, table in self.sides.items()}
        tables |= {f"measures.{name}": table for name, table in self.measures.items()}
        top = {"resolution": self.resolution, "rings": self.rings, "windows": self.windows, **more}
        lines = [f"{key} = {json.dumps(value)}" for key, value in top.items()]
        for name, table in tables.items():
            lines += [f"[{name}]", *(f"{k} = {json.dumps(v)}" for k, v in table.items())]
        (lake.folder / "hexlake.toml").write_text("\n".join(lines))

    @property
    def names(self):
        kinds = ["", *(f"{m}_{kind}_" for m in sorted(self.measures) for kind in ("sum", "mean"))]
        parts = combinations(kinds, sorted(self.rings), sorted(self.windows))
        return [f"{kind}ring{ring}_{window}min" for kind, ring, window in parts]

    def quiet(self, side):
        """What a cell without a row has."""
        return self._row(side, None, [])

    def counted(self, rides, side="demand"):
        """Each with its minute, cell and values."""
        latest = {}
        for number, ride in enumerate(rides):
            cell = h3.latlng_to_cell(ride.lat, ride.lng, self.resolution)
            values = {name: self._value(name, ride) for name in self._measures_of(side)}
            rank = (ride.event_time, cell, [(v is not None, v or 0) for v in values.values()])
            key = (oracle.minute_of(ride.event_time), ride.product, ride.actor_id or number)
            if key not in latest or rank > latest[key][0]:
                latest[key] = (rank, cell, values)
        return [(key[0], key[1], cell, values) for key, (_, cell, values) in latest.items()]

    def features(self, rides, side="demand"):
        """By window end, product and cell, and then by name."""
        reached = defaultdict(list)
        for minute, product, source, values in self.counted(rides, side):
            for distance, circle in enumerate(_walk(source, max(self.rings))):
                for cell, age in combinations(circle, range(1, max(self.windows) + 1)):
                    reached[minute + age, product, cell].append((distance, age, values))
        return {key: self._row(side, key[2], found) for key, found in reached.items()}

    def row_of(self, rides, side, window_end, product, cell):
        """One row of `features`, or what a cell without a row has."""
        circles = _walk(cell, max(self.rings))
        found = [
            (distance, window_end - minute, values)
            for minute, own_product, source, values in self.counted(rides, side)
            for distance, circle in enumerate(circles)
            if source in circle and own_product == product and minute < window_end
        ]
        return self._row(side, cell, found)

    def _row(self, side, cell, found):
        row = dict.fromkeys(self.names)
        for ring, window in combinations(self.rings, self.windows):
            inside = [values for steps, age, values in found if steps <= ring and age <= window]
            size = sum(map(len, _walk(cell, ring))) if inside else 1
            ending = f"ring{ring}_{window}min"
            row[ending] = nearest_float(Fraction(len(inside), size * window))
            for name in self._measures_of(side):
                values = [each[name] for each in inside if each[name] is not None]
                row[f"{name}_sum_{ending}"] = nearest_float(sum(values, Fraction()))
                if values:
                    row[f"{name}_mean_{ending}"] = nearest_float(sum(values) / len(values))
        return row

    def _measures_of(self, side):
        return sorted(n for n, m in self.measures.items() if side in m.get("sides", ["demand"]))

    def _value(self, name, ride):
        measure = self.measures[name]
        text = getattr(ride, measure["field"])
        if text in ("", "free"):
            return None if text == "" or "equals" not in measure else Fraction(0)
        if "equals" in measure:
            return Fraction(text == measure["equals"])
        return round(Fraction(text), measure.get("decimals", 2))

    def stored(self, lake, side="demand", where="true", table="features"):
        """In the shape of `features`."""
        rows = lake.query(
            f"select to_unixtime(window_end), product, cell, {', '.join(self.names)} "
            f"from {table} where side = '{side}' and {where}"
        )
        by_key = {
            (int(row[0]) // 60, row[1], row[2]): as_floats(zip(self.names, row[3:], strict=True))
            for row in rows
        }
        assert len(by_key) == len(rows)
        return by_key

    def assert_stored(self, lake, rides, side="demand", until=None):
        last = oracle.minute_of(until) if until else float("inf")
        expected = {key: row for key, row in self.features(rides, side).items() if key[0] <= last}
        assert_equal(self.stored(lake, side), expected)


EXAMPLE = Declaration(
    rings=[0, 1, 3],
    windows=[5, 15, 60],
    sides={"cancellations": {}},
    measures={
        "fare": {"field": "fare_amount", "decimals": 2, "sides": ["demand"]},
        "paid_by_card": {"field": "payment_type", "equals": "1"},
    },
)


def random_declaration(seed):
    """Its lists are in no order, and its measures have names that SQL reserves."""
    chance = random.Random(seed)
    sides = chance.sample(["supply", "waiting"], chance.randint(0, 2))
    measures = {
        "value": {"field": "fare_amount", "decimals": chance.randint(0, 4)},
        "order": {"field": "payment_type", "equals": "2", "sides": ["demand", *sides]},
    }
    return Declaration(
        rings=chance.sample(range(7), chance.randint(1, 3)),
        windows=chance.sample(range(1, 25), chance.randint(1, 3)),
        measures=dict(chance.sample(sorted(measures.items()), chance.randint(1, 2))),
        sides={"waiting": {}},
        resolution=chance.randint(5, 10),
    )


def rides(seed, start, minutes, count, centre=CENTRE, spread=0.012):
    """In the order of their times. Some tie in time and place, and some have no value."""
    chance = random.Random(seed)
    made = []
    for _ in range(count):
        ride = Ride(
            start + timedelta(seconds=chance.randrange(60 * minutes)),
            centre[0] + chance.uniform(-spread, spread),
            centre[1] + chance.uniform(-spread, spread),
            chance.choice([None, "ann", "bob", "eve"]),
            chance.choice(["economy", "van"]),
        )
        for _ in range(chance.choice([1, 1, 3])):
            fare = chance.choice(["", "free", "0.125", *[f"{chance.uniform(-20, 90):.3f}"] * 5])
            made.append(ride._replace(fare_amount=fare, payment_type=chance.choice(["", *"1123"])))
    return sorted(made, key=lambda ride: ride.event_time)


def write_rides(lake, name, made):
    path = lake.folder / name
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([Ride._fields, *made])
    return path


def nearest_float(exact):
    """The 32-bit float that is nearest, or of two the even one."""
    guess = np.float32(float(exact))
    if Fraction(float(guess)) == exact:
        return float(guess)
    near = [guess, *(np.nextafter(guess, np.float32(end)) for end in ("-inf", "inf"))]
    return float(min(near, key=lambda f: (abs(Fraction(float(f)) - exact), f.view(np.int32) % 2)))


def as_floats(pairs):
    """Clients give a REAL with the fewest digits that tell it apart."""
    return {name: value and float(np.float32(value)) for name, value in dict(pairs).items()}


def assert_equal(actual, expected):
    assert expected, "the comparison would be empty"
    assert (len(expected.keys() - actual.keys()), len(actual.keys() - expected.keys())) == (0, 0)
    for key, row in expected.items():
        assert actual[key] == row, key
