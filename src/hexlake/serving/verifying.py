"""Compares the minutes that lookups give with the lake, row by row."""

from dataclasses import dataclass
from datetime import datetime

from hexlake.base.errors import HexlakeError
from hexlake.lake.schema import Schema
from hexlake.serving.product_keys import product_key
from hexlake.serving.publisher import oldest_alive
from hexlake.serving.store import Store, opened

# The lake and the store are read one after the other, and a minute takes a while to publish.
_MINUTES_UNDER_WAY = 1


@dataclass(frozen=True)
class SideReport:
    side: str
    window_end: datetime | None
    status: str

    #: How many minutes that have not expired the lake has beyond it.
    behind: int
    expected: int = 0
    missing: int = 0
    extra: int = 0
    differing: int = 0

    @property
    def is_wrong(self) -> bool:
        return self.missing + self.extra + self.differing > 0 or self.is_behind

    @property
    def is_behind(self) -> bool:
        return self.behind > (0 if self.status == "expired" else _MINUTES_UNDER_WAY)


def verify_online(schema: Schema) -> list[SideReport]:
    newest = {row["side"]: row["minute"] for row in schema.serve("newest_minutes")}
    with opened(schema) as store:
        if store.publisher() and not store.has_feature_set():
            raise HexlakeError(
                "The online store has another feature set than the lake. "
                "`hexlake publish start` gives it the lake's."
            )
        return [_compare(schema, store, side, newest.get(side, 0)) for side in schema.sides]


def _compare(schema: Schema, store: Store, side: str, newest: int) -> SideReport:
    served = store.served().get(side, {"minute": 0, "window_end": None, "status": "expired"})
    behind = max(0, newest - max(served["minute"], oldest_alive(schema) - 1))
    heading = (side, served["window_end"], served["status"], behind)
    if served["status"] == "expired":
        return SideReport(*heading)
    rows = store.run(
        "row_hashes", **{key: served[key] for key in ("side", "slot", "run", "minute")}
    )
    stored = {(row["product"], row["cell"]): row["hash"] for row in rows}
    expected = missing = differing = 0
    minute = {"side": side, "window_end": served["window_end"]}
    for row in schema.stream_file("sql/lake/serving/row_hashes.sql", **minute):
        found = stored.pop((product_key(row["product"]), row["cell"]), None)
        expected += 1
        missing += found is None
        differing += found not in (None, row["hash"])
    return SideReport(*heading, expected, missing, len(stored), differing)
