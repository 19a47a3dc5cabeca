"""Whether a stream costs the same after a long time as it did at first."""
