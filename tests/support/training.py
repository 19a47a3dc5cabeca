"""The features and targets of labels by brute force, and training sets to compare with them."""

import random
from collections import defaultdict
from contextlib import chdir, contextmanager
from dataclasses import replace
from datetime import timedelta

import h3.api.basic_int as h3
import pyarrow.parquet as pq
import pytest

from support import oracle
from support.declared import CENTRE, Ride, write_rides


class History:
    """One side's events, loaded from one file."""

    def __init__(self, declaration, rides, side="demand"):
        self.declaration, self.side = declaration, side
        self._rides = defaultdict(list)
        for ride in rides:
            self._rides[oracle.minute_of(ride.event_time)].append(ride)
        self.minutes = range(min(self._rides), max(self._rides) + 1)

    def features(self, label, delay=timedelta(0)):
        """It is shown no event at or after the label's time."""
        end = oracle.minute_of(label.event_time - delay)
        row = self._row(self.declaration, label, end, before=label.event_time)
        return {f"{self.side}_{n}": v if end - 1 in self.minutes else None for n, v in row.items()}

    def target(self, label, ring, window, kind=""):
        start = oracle.minute_of(label.event_time - timedelta(microseconds=1)) + 1
        if start not in self.minutes or start + window - 1 not in self.minutes:
            return None
        declaration = replace(self.declaration, rings=[ring], windows=[window])
        return self._row(declaration, label, start + window)[f"{kind}ring{ring}_{window}min"]

    def _row(self, declaration, label, end, before=None):
        minutes = range(end - max(declaration.windows), end + 1)
        rides = [ride for minute in minutes for ride in self._rides.get(minute, ())]
        rides = [ride for ride in rides if before is None or ride.event_time < before]
        cell = h3.latlng_to_cell(label.lat, label.lng, declaration.resolution)
        return declaration.row_of(rides, self.side, end, label.product, cell)


def random_labels(seed, start, minutes, count, spread=0.02):
    """In no order. Some lie exactly on a minute, or just beside it."""
    chance = random.Random(seed)
    return [
        Ride(
            start
            + timedelta(
                minutes=chance.randrange(minutes),
                microseconds=chance.choice([0, 1, -1, chance.randrange(60_000_000)]),
            ),
            CENTRE[0] + chance.uniform(-spread, spread),
            CENTRE[1] + chance.uniform(-spread, spread),
            product=chance.choice(["economy", "van"]),
        )
        for _ in range(count)
    ]


def training_rows(lake, labels, *flags):
    path = write_rides(lake, "labels.csv", labels)
    lake.run("training-set", path, "--out", "set.parquet", "--delay", "0", *flags)
    return pq.read_table(lake.folder / "set.parquet").to_pylist()


def assert_features(rows, labels, history):
    expected = [history.features(label) for label in labels]
    assert any(any(row.values()) for row in expected), "the comparison would be empty"
    for row, wanted, label in zip(rows, expected, labels, strict=True):
        assert {name: row[name] for name in wanted} == wanted, label


@contextmanager
def as_notebook(lake):
    """This process then finds the lake's project and services."""
    with pytest.MonkeyPatch.context() as patch, chdir(lake.folder):
        patch.setenv("HEXLAKE_HOME", str(lake.home))
        patch.setenv("HEXLAKE_SCHEMA", lake.schema)
        yield
