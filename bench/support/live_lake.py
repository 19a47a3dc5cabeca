"""A lake that a stream fills, on both sides, as far as a benchmark asks."""

from dataclasses import replace

from bench.support import cities
from bench.support.feeding import FIRST_MINUTE, checkpoint_through, close_minutes, sender_for
from bench.support.harness import Bench


class LiveLake:
    def __init__(self, bench: Bench, cells: int) -> None:
        demand = cities.City.numbered(0, cells)
        self.bench = bench.within([demand])
        self._cities = {"demand": demand, "supply": replace(demand, number=1)}
        self._senders = {side: sender_for(self.bench, side) for side in self._cities}

        #: The end of the newest stored minute, in minutes since 1970.
        self.minute = FIRST_MINUTE
        self.bench.run("stream", "start", "--clock", "data")

    def advance(self, minutes: int) -> None:
        """Streams so many minutes. Their commits follow within a moment."""
        for minute in range(self.minute, self.minute + minutes):
            for side, (sender, partitions) in self._senders.items():
                for _, message in cities.events([self._cities[side]], minute, per_actor=1):
                    sender.send(message, minute % len(partitions))
        self.minute += minutes
        self._senders["supply"][0].flush()
        close_minutes(self.bench, self._senders["demand"][0], self.minute)
        checkpoint_through(self.bench, self.minute)
