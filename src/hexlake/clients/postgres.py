"""What the online store's failures say. `hexlake.online` uses this, so it imports little."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

from hexlake.base.errors import HexlakeError


class OnlineStoreError(HexlakeError):
    """The online store cannot be reached, or has no features of this schema."""


@contextmanager
def explained(schema: str, advice: str = "See `hexlake status`.") -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise OnlineStoreError(f"The online store did not answer in time.\n{advice}") from error
    except (psycopg.errors.InvalidSchemaName, psycopg.errors.UndefinedFunction) as error:
        raise OnlineStoreError(
            f"The online store has no features of the schema {schema}. Name another, or run "
            f"`hexlake publish start --schema {schema}`.",
            str(error),
        ) from error
    except psycopg.Error as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise OnlineStoreError(
            f"The online store failed: {cause}.\n{advice}", str(error)
        ) from error
