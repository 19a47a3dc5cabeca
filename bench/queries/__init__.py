"""Short queries on Flink: as it comes, with good settings, and as Hexlake runs it."""
