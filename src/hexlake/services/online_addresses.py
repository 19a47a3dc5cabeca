"""How each account reaches the online store."""

from psycopg.conninfo import make_conninfo

from hexlake.clients.postgres import OnlineStoreError, explained
from hexlake.config.endpoints import ONLINE, ONLINE_READER
from hexlake.services.stack import Stack


def publisher_address(stack: Stack) -> str:
    return _address(stack, stack.project.settings.online.user, stack.credentials.online_password())


def reader_address(stack: Stack) -> str:
    if stack.endpoints.is_own(ONLINE):
        return publisher_address(stack)
    if not stack.home.data(ONLINE).exists():
        raise OnlineStoreError(
            f"{stack.home.path} has no online store. Run `hexlake publish start` first."
        )
    return _address(stack, ONLINE_READER, stack.home.secrets.online_reader_password)


def _address(stack: Stack, user: str, password: str) -> str:
    with explained(stack.project.settings.schema):
        return make_conninfo(
            stack.endpoints.online_uri, user=user, password=password or None, connect_timeout=10
        )
