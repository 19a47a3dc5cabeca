"""How much load two cores carry, and how the fast path compares with its rivals."""
