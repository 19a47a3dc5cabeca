"""Finds and recomputes the features that do not match the events."""

from hexlake.base.period import Period
from hexlake.config.settings import SIDES
from hexlake.lake import verifying
from hexlake.lake.recompute import Recomputed, recompute
from hexlake.services.stack import Stack
from hexlake.workflows.opening import writing


def backfill(stack: Stack, period: Period | None = None) -> dict[str, Recomputed]:
    """Recomputes the stale hours, or every hour of a period that is given."""
    with writing(stack, create=False, area_change="adopt") as writer:
        done = {
            side: recompute(writer, side, period or Period(), even_if_fresh=period is not None)
            for side in SIDES
        }
    for side in SIDES if period else ():
        done[side].mention_frozen()
    return done


def verify(stack: Stack, period: Period) -> dict[str, list[verifying.MinuteReport]]:
    with writing(stack, create=False, area_change="ignore") as writer:
        return {side: verifying.verify(writer, side, period) for side in SIDES}
