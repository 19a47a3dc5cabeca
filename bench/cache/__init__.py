"""Our cache against Trino's own and against none, on slow storage."""
