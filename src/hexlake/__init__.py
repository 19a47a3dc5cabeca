"""Hexlake: per-hexagon, per-minute features from located events."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hexlake.notebooks import training_set as training_set

__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    """Imports `training_set` on first use, so that `hexlake.online` stays light."""
    if name != "training_set":
        raise AttributeError(f"module 'hexlake' has no attribute '{name}'")
    from hexlake.notebooks import training_set

    return training_set
