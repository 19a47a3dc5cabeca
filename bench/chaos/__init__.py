"""Random faults under `hexlake run`, with a messy feed and nobody to repair anything."""
