"""Blames a side's filter, not the SQL file that it is put into."""

from collections.abc import Iterable

from hexlake.base.errors import HexlakeError, UsageError
from hexlake.base.statements import Statement
from hexlake.clients.flink_gateway import Session
from hexlake.clients.flink_rest import FlinkError
from hexlake.config.settings import Settings


def run_with_filters(session: Session, statements: Iterable[Statement], settings: Settings) -> None:
    for statement in statements:
        try:
            session.run([statement])
        except HexlakeError as error:
            for side in settings.side_names:
                condition = settings.feed(side).filter.strip()
                holds_it = condition and condition in statement.text and side in statement.text
                if holds_it and isinstance(error.__cause__, FlinkError):
                    raise UsageError(
                        f"The setting {side}.filter is no valid condition: {condition}\n"
                        f"{error.__cause__}\n"
                        "It may use payload, event_time, lat, lng, actor_id and product. Other "
                        "fields are read as in JSON_VALUE(payload, '$.status') = 'free'.",
                        error.details,
                    ) from error
            raise
