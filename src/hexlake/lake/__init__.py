"""One schema of the lake: its tables, and the runs that write to them."""
