"""The room on the home's disk. Writers stop before it is full, while they can do so cleanly."""

import shutil

from hexlake.base.errors import HexlakeError
from hexlake.services.stack import Stack

_MEGABYTE = 1_000_000


def free_bytes(stack: Stack) -> int:
    return shutil.disk_usage(stack.home.path).free


def shortage(stack: Stack, margin: float = 1) -> str | None:
    """What to tell the user, if the lake is on this disk and less than the setting is free."""
    least = stack.project.settings.least_free_megabytes
    if stack.endpoints.is_own("minio") or not stack.home.path.exists():
        return None
    if (free := free_bytes(stack) // _MEGABYTE) >= margin * least:
        return None
    return (
        f"The disk of {stack.home.path} has only {free:,} MB free, and least_free_megabytes is "
        f"{least:,}. Make room, for example with shorter times in catalogs/namespaces.yml and "
        "`hexlake maintain`."
    )


def require_room(stack: Stack) -> None:
    if problem := shortage(stack):
        raise HexlakeError(f"{problem} Then run the command again.")
