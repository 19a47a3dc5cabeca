"""Hexlake: per-hexagon, per-minute features from located events."""

__version__ = "0.1.0"
