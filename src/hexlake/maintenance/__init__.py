"""Keeps history cheap: rollups, retention, compaction and erasure."""
